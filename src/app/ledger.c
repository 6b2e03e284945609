#include "app/ledger.h"

#include "base/clock.h"
#include "rules/fold.h"
#include "rules/identity.h"
#include "store/entry_query.h"
#include "store/entry_store.h"
#include "store/projection.h"
#include "store/record_store.h"

static gboolean take_row(App *app, Entry *entry, const Row *row, GError **error)
{
    g_autoptr(json_t) events = json_array();
    entry_apply(entry, row, events);
    return projections_update(app->store, entry, row, events, error);
}

/* `terms_before` is NULL for an entry that has not been indexed. */
static gboolean save(App *app, const Entry *entry, const json_t *terms_before, GError **error)
{
    g_autoptr(json_t) terms = entry_index_terms(entry);
    return entry_store_put(app->store, entry, json_same(terms, terms_before) ? NULL : terms, error);
}

gboolean ledger_append_several(App *app, Entry *entry, Row *rows, size_t count, GError **error)
{
    g_autoptr(json_t) terms_before = entry->first_row ? entry_index_terms(entry) : NULL;
    for (Row *row = rows; row < rows + count; row++) {
        row->at = clock_now();
        if (!record_append(app->store, entry->id, row, error) || !take_row(app, entry, row, error))
            return FALSE;
    }
    return save(app, entry, terms_before, error);
}

gboolean ledger_append(App *app, Entry *entry, Row *row, GError **error)
{
    return ledger_append_several(app, entry, row, 1, error);
}

gboolean ledger_append_batch(App *app, GPtrArray *entries, Row *row, GError **error)
{
    row->at = clock_now();
    if (!record_append(app->store, NULL, row, error))
        return FALSE;
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];
        g_autoptr(json_t) terms_before = entry_index_terms(entry);
        if (!record_add_member(app->store, row, entry, error) ||
            !take_row(app, entry, row, error) || !save(app, entry, terms_before, error))
            return FALSE;
    }
    return TRUE;
}

json_t *ledger_admission(json_t *claims, Admission admitted, State state)
{
    return json_pack("{s:O, s:s, s:s}", "fields", claims, "admitted", admission_name(admitted),
                     "state", state_name(state));
}

static gboolean derive(App *app, const char *id, GError **error)
{
    g_autoptr(GPtrArray) rows = record_rows_of(app->store, id, RECORD_END, error);
    if (!rows)
        return FALSE;
    g_autoptr(Entry) entry = entry_new(id);
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (!row->retracted_by && !take_row(app, entry, row, error))
            return FALSE;
    }
    return save(app, entry, NULL, error);
}

gboolean ledger_replay(App *app, const char *id, GError **error)
{
    return projections_clear(app->store, id, error) && derive(app, id, error);
}

typedef struct {
    App *app;
    gint64 done;
    gint64 expected;
} Rebuild;

static gboolean rebuild_one(const char *id, gpointer data, GError **error)
{
    Rebuild *rebuild = data;
    app_progress(rebuild->app, "Rebuilding", rebuild->done,
                 MAX(rebuild->expected, rebuild->done + 1));
    rebuild->done++;
    return derive(rebuild->app, id, error);
}

gboolean ledger_rebuild(App *app, gint64 *count, GError **error)
{
    Rebuild rebuild = {app};
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    if (!transaction ||
        !entry_query_count(app->store, &(EntryQuery){.include_private = TRUE}, &rebuild.expected,
                           error) ||
        !entry_store_clear(app->store, error) || !projections_clear(app->store, NULL, error) ||
        !record_each_entry_id(app->store, rebuild_one, &rebuild, error))
        return FALSE;
    app_progress(app, "Rebuilding", rebuild.done, rebuild.done);
    *count = rebuild.done;
    return transaction_commit(transaction, error);
}
