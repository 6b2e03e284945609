#include "view/company/allowed_rows.h"

#include "app/company/allowed.h"
#include "base/text.h"

#include <string.h>

#define SERVER_SCHEMA "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json"
#define NO_VERSION "0.0.0"

enum {
    DESCRIPTION_CHARACTERS = 100
};

static char *name_for(const App *app, const Entry *entry)
{
    const char *key = settings_text(app->settings, "registry.meta_key");
    g_autofree char *id = g_strdup(entry->id);
    if (id[strspn(id, G_CSET_a_2_z G_CSET_DIGITS "._-")])
        return g_strdup_printf("%.*s/%.16s", (int)strcspn(key, "/"), key, digest_text(id).hex);
    return g_strdup_printf("%.*s/%s", (int)strcspn(key, "/"), key, id);
}

static json_t *package_row(const Package *package, const char *version)
{
    gboolean is_image = package->ecosystem == PACKAGE_IMAGE;
    const char *joint = !is_image || !*package->version ? NULL : version ? "@" : ":";
    g_autofree char *identifier = g_strconcat(package->name, joint, package->version, NULL);
    return json_pack("{s:s, s:s, s:s*, s:{s:s}}", "registryType",
                     package_ecosystem_name(package->ecosystem), "identifier", identifier,
                     "version", is_image ? NULL : version, "transport", "type", "stdio");
}

/* NULL for what a server.json cannot say: a host, a command, or a range of versions. */
static json_t *server_json_of(const App *app, const AllowedServer *server)
{
    g_autoptr(Package) package = naming_package(server->scope);
    const char *version = package ? package_exact_version(package) : NULL;
    const char *url = g_str_has_prefix(server->scope->key, KEY_URL) ? server->allowance->url : NULL;
    gboolean is_range = package && package->ecosystem != PACKAGE_IMAGE && !version &&
                        *package->version && !text_equal(package->version, "*");
    if ((!package && !url) || is_range)
        return NULL;
    const char *about = entry_claim(server->entry, "description");
    g_autofree char *name = name_for(app, server->entry);
    g_autofree char *description =
        text_shorten(about ? about : entry_name(server->entry), DESCRIPTION_CHARACTERS);
    json_t *json = json_pack("{s:s, s:s, s:s, s:s}", "$schema", SERVER_SCHEMA, "name", name,
                             "description", description, "version",
                             version && package->ecosystem != PACKAGE_IMAGE ? version : NO_VERSION);
    if (package)
        member_set(json, "packages", json_pack("[o]", package_row(package, version)));
    else
        member_set(json, "remotes",
                   json_pack("[{s:s, s:s}]", "type",
                             g_str_has_suffix(url, "/sse") ? "sse" : "streamable-http", "url",
                             url));
    return json;
}

static gboolean is_after(const char *cursor, const char *name, const char *version)
{
    g_autofree char *last_name = g_strndup(cursor, strcspn(cursor, ":"));
    const char *last_version = strchr(cursor, ':');
    int order = strcmp(name, last_name);
    return order > 0 || (order == 0 && last_version && strcmp(version, last_version + 1) > 0);
}

static gboolean is_wanted(const VersionQuery *query, const json_t *found)
{
    const json_t *server = member_get(member_get(found, "body"), "server");
    const char *name = member_text(server, "name"), *version = member_text(server, "version");
    g_autofree char *part = query->name_part ? g_ascii_strdown(query->name_part, -1) : NULL;
    Instant since = INSTANT_UNKNOWN;
    return (!query->name || text_equal(query->name, name)) && (!part || strstr(name, part)) &&
           (!query->version || text_equal(query->version, version)) &&
           (!query->only_latest || member_is_true(found, "is_latest")) &&
           (!query->cursor || is_after(query->cursor, name, version)) &&
           (!query->updated_since || (instant_parse(query->updated_since, &since) &&
                                      member_instant(found, "recorded_at") >= since));
}

json_t *allowed_server_versions(App *app, const Policy *policy, const VersionQuery *query,
                                GError **error)
{
    g_autoptr(GPtrArray) servers = allowed_servers(app, policy, error);
    json_t *rows = servers ? json_array() : NULL;
    g_autoptr(json_t) seen = json_object(); /* the versions of each name */
    for (guint i = 0; servers && i < servers->len; i++) {
        const AllowedServer *server = servers->pdata[i];
        const char *identity = server->entry ? entry_claim(server->entry, "identity") : NULL;
        if (server->fault || !server->entry || (identity && g_str_has_prefix(identity, "mcp:")))
            continue;
        g_autoptr(json_t) json = server_json_of(app, server);
        const char *name = member_text(json, "name"), *version = member_text(json, "version");
        if (!json || member_get(member_get(seen, name), version))
            continue;
        gboolean is_latest = !member_get(seen, name);
        if (is_latest)
            member_set(seen, name, json_object());
        member_set(member_get(seen, name), version, json_true());
        g_autoptr(json_t) found =
            json_pack("{s:s, s:s, s:{s:O, s:s}, s:b, s:o}", "entry", server->entry->id, "target",
                      server->target, "body", "server", json, "status", "active", "is_latest",
                      is_latest, "recorded_at", json_instant(server->allowance->at));
        if (is_wanted(query, found))
            json_array_append(rows, found);
    }
    return rows;
}
