#include "app/backup/transfer.h"

#include "app/audit/witness.h"
#include "app/registry_key.h"
#include "base/text.h"
#include "store/backup/tables.h"
#include "store/entry_query.h"
#include "store/entry_store.h"
#include "store/jobs/job_store.h"
#include "store/migrate.h"
#include "store/publication_store.h"

static const EntryQuery every_entry = {.include_private = TRUE, .sort = SORT_ID};

json_t *present_tables(GError **error)
{
    g_autoptr(json_t) migrations = migration_names();
    return tables_of_format(migrations, error);
}

json_t *transfer_summary(App *app, json_t *files, GError **error)
{
    gint64 entries = 0;
    g_autoptr(json_t) latest = NULL;
    g_autoptr(GError) lack = NULL;
    gboolean has_key = registry_key_check(app, &lack);
    if (!entry_query_count(app->store, &every_entry, &entries, error) ||
        !publication_get(app->store, PUBLICATION_LATEST, &latest, error))
        return NULL;
    g_autoptr(SigningKey) key = NULL;
    if (!folder_key_read(app, &key, error))
        return NULL;
    if (lack)
        app_notice(app, "this goes without the key: %s", lack->message);
    return json_pack("{sI sI sO sb}", "entries", (json_int_t)entries, "publications",
                     (json_int_t)member_integer(latest, "number", 0), "files", files, "has_key",
                     has_key && key);
}

static gboolean check_no_other_key(const App *app, const char *key_id, GError **error)
{
    g_autoptr(SigningKey) key = NULL;
    if (!folder_key_read(app, &key, error))
        return FALSE;
    return !key || !key_id || text_equal(signing_key_id(key).hex, key_id) ||
           fail(error, ERROR_CONFLICT,
                "%s holds the signing key of another registry; choose a new data folder",
                app->data_dir);
}

typedef struct {
    App *app;
    gint64 done, total;
} Indexing;

static gboolean index_entry(Entry *entry, gpointer data, GError **error)
{
    Indexing *indexing = data;
    app_progress(indexing->app, "Indexing", ++indexing->done, indexing->total);
    return entry_store_add_words(indexing->app->store, entry, error);
}

static gboolean index_entries(App *app, GError **error)
{
    Indexing indexing = {app};
    return entry_query_count(app->store, &every_entry, &indexing.total, error) &&
           entry_query_each(app->store, &every_entry, index_entry, &indexing, error);
}

/* Their holders work for the original. */
static gboolean release_jobs(Store *store, GError **error)
{
    g_auto(GStrv) holders = job_store_holders(store, NULL, error);
    for (char **holder = holders; holder && *holder; holder++)
        if (!job_store_release(store, *holder, error))
            return FALSE;
    return holders != NULL;
}

gboolean transfer_into(App *app, const char *key_id, Filling fill, gpointer data, GError **error)
{
    g_autoptr(json_t) tables = app_open_store_to_fill(app, error) ? present_tables(error) : NULL;
    g_autoptr(Transaction) transaction = tables ? store_begin_write(app->store, error) : NULL;
    g_autoptr(Loader) loader = transaction ? loader_begin(app->store, tables, error) : NULL;
    if (!loader || !check_no_other_key(app, key_id, error) || !fill(app, loader, data, error) ||
        !loader_finish(loader, error) || !index_entries(app, error) ||
        !release_jobs(app->store, error) || !transaction_commit(transaction, error))
        return FALSE;
    witness_start_again(app);
    return app_mark_held(app, error);
}

gboolean fill_from_store(App *app, Loader *loader, gpointer data, GError **error)
{
    g_autoptr(json_t) tables = present_tables(error);
    size_t count = json_array_size(tables);
    for (size_t i = 0; i < count; i++) {
        if (!table_each_page(data, json_array_get(tables, i), loader_add_page, loader, error))
            return FALSE;
        app_progress(app, "Copying tables", (gint64)i + 1, (gint64)count);
    }
    return tables != NULL;
}
