#include "app/importer.h"

#include "app/mirror/take_version.h"
#include "formats/json_stream.h"
#include "formats/server_json.h"

static const char *const list_members[] = {"servers", NULL};

typedef struct {
    Import *import;
    const ImportSource *source;
    long size;
} ServerImport;

/* An agent card has a name and a version too, and a roster's row may. */
static gboolean recognises(const ImportSource *source)
{
    const json_t *has = source->first_members;
    if (member_get(has, "servers") || member_get(has, "server"))
        return !member_get(has, "name");
    if (member_get(has, "skills") || member_get(has, "capabilities") || member_get(has, "repo"))
        return FALSE;
    return member_get(has, "name") &&
           (member_get(has, "$schema") || member_get(has, "remotes") ||
            member_get(has, "packages") ||
            (member_get(has, "version") && g_str_has_suffix(source->path, "server.json")));
}

static gboolean take_element(json_t *element, gint64 line, gpointer data, GError **error)
{
    const ServerImport *work = data;
    if (json_is_object(member_get(element, "servers")))
        return fail(
            error, ERROR_INPUT,
            "this looks like an editor's MCP configuration, not a registry's list of servers");
    g_autoptr(json_t) body = server_version_read(element, error);
    if (!body || !take_server_version(work->import, body, NULL, error)) {
        g_prefix_error(error, "line %" G_GINT64_FORMAT ": ", line);
        return FALSE;
    }
    app_progress(import_app(work->import), "Importing",
                 MIN(ftell(work->source->text), work->size - 1), work->size);
    return TRUE;
}

static gboolean read_servers(Import *import, const ImportSource *source, GError **error)
{
    fseek(source->text, 0, SEEK_END);
    ServerImport work = {import, source, ftell(source->text)};
    gboolean read = json_stream_each(source->text, list_members, take_element, &work, error);
    app_progress(import_app(import), "Importing", work.size, work.size);
    if (!read)
        g_prefix_error(error, "%s: ", source->path);
    return read;
}

const Importer server_json_importer = {"server.json", recognises, read_servers};
