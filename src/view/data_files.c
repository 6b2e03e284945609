#include "view/data_files.h"

#include "app/attestations/keys.h"
#include "app/audit/exported_denials.h"
#include "app/originals.h"
#include "base/json_write.h"
#include "rules/method.h"
#include "store/entry_query.h"
#include "store/publication_store.h"
#include "store/record_store.h"
#include "view/entry_json.h"

#include <string.h>

typedef struct {
    FILE *out;
    gint64 count;
    App *app;
} ListWriter;

/* Writes the members of `head`, and opens a list as one more. */
static void open_list(FILE *out, const json_t *head, const char *name)
{
    g_autofree char *text = json_write(head, JSON_STYLE_COMPACT);
    fprintf(out, "%.*s,\"%s\":[", (int)strlen(text) - 1, text, name);
}

static void start_element(ListWriter *list)
{
    fputs(list->count++ > 0 ? ",\n" : "\n", list->out);
}

static gboolean close_list(FILE *out)
{
    fputs("\n]}\n", out);
    return TRUE;
}

static gboolean write_agent(Entry *entry, gpointer data, G_GNUC_UNUSED GError **error)
{
    ListWriter *list = data;
    start_element(list);
    g_autoptr(json_t) document = entry_hvtracker_document(entry, list->count);
    g_autofree char *text = json_write(document, JSON_STYLE_COMPACT);
    fputs(text, list->out);
    return TRUE;
}

gboolean write_latest_data(App *app, FILE *out, GError **error)
{
    EntryQuery query = {.kind = KIND_AGENT};
    gint64 total, position;
    g_autoptr(Transaction) moment = store_begin_read(app->store, error);
    if (!moment || !entry_query_count(app->store, &query, &total, error) ||
        !record_head(app->store, &position, error))
        return FALSE;
    g_autoptr(json_t) head =
        json_pack("{s:o, s:I, s:o, s:I}", "generated_at", json_instant(app_now(app)), "position",
                  (json_int_t)position, "methods", method_versions(), "total", (json_int_t)total);
    open_list(out, head, "agents");
    return entry_query_each(app->store, &query, write_agent, &(ListWriter){out}, error) &&
           close_list(out);
}

static gboolean write_published(const PublishedEntry *entry, gpointer data, GError **error)
{
    ListWriter *list = data;
    gboolean is_withheld = !entry->document;
    if (!is_withheld && !originals_named_in(list->app, entry->document, &is_withheld, error))
        return FALSE;
    start_element(list);
    fprintf(list->out, "{\"digest\":\"%s\",\"document\":%s}", entry->digest,
            is_withheld ? "null" : entry->document);
    return TRUE;
}

gboolean write_publication(App *app, gint64 number, FILE *out, GError **error)
{
    g_autoptr(json_t) publication = NULL;
    g_autoptr(Transaction) moment = store_begin_read(app->store, error);
    if (!moment || !publication_get(app->store, number, &publication, error))
        return FALSE;
    if (!publication)
        return fail(error, ERROR_NOT_FOUND, "there is no such publication");
    open_list(out, publication, "entries");
    return publication_each_entry(app->store, member_integer(publication, "number", 0), TRUE,
                                  write_published, &(ListWriter){out, .app = app}, error) &&
           close_list(out);
}

gboolean write_signed_export(App *app, FILE *out, GError **error)
{
    g_autoptr(Transaction) moment = store_begin_read(app->store, error);
    json_t *keys = moment ? key_history(app, error) : NULL;
    if (!keys)
        return FALSE;
    g_autoptr(json_t) head = json_pack("{s:[o]}", "signers", keys);
    g_autoptr(json_t) latest = NULL;
    if (!publication_get(app->store, PUBLICATION_LATEST, &latest, error))
        return FALSE;
    json_t *denials =
        latest ? exported_denials_sign(app, member_text(latest, "digest"), error) : NULL;
    if (latest && !denials)
        return FALSE;
    member_set(head, EXPORTED_DENIALS, json_pack("[o*]", denials));
    open_list(out, head, "publications");
    ListWriter publications = {out};
    for (;;) {
        g_autoptr(json_t) publication = NULL;
        if (!publication_get(app->store, publications.count + 1, &publication, error))
            return FALSE;
        if (!publication)
            break;
        start_element(&publications);
        g_autofree char *text = json_write(publication, JSON_STYLE_COMPACT);
        fputs(text, out);
    }
    fputs("\n],\"entries\":[", out);
    return publication_each_entry(app->store, publications.count, TRUE, write_published,
                                  &(ListWriter){out, .app = app}, error) &&
           close_list(out);
}
