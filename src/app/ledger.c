#include "app/ledger.h"

#include "app/originals.h"
#include "base/clock.h"
#include "rules/fold.h"
#include "rules/identity.h"
#include "rules/lifecycle.h"
#include "rules/signal_fold.h"
#include "rules/summary.h"
#include "store/damage.h"
#include "store/entry_query.h"
#include "store/entry_store.h"
#include "store/projection.h"
#include "store/record_store.h"
#include "store/search/index.h"

static gboolean take_row(App *app, Entry *entry, const Row *row, GError **error)
{
    g_autoptr(json_t) events = json_array();
    entry_apply(entry, row, events);
    return projections_update(app->store, entry, row, events, error);
}

/* In the row itself, so that folding the record again gives the same. */
static void note_clock(const Entry *entry, Row *row)
{
    if (row_is_about(row, TOPIC_SIGNALS) && signals_are_ahead_of(entry, row))
        member_set(row->body, CLOCK_SET_BACK, json_true());
}

gboolean ledger_append_several(App *app, Entry *entry, Row *rows, size_t count, GError **error)
{
    g_autoptr(StoredEntry) before = entry->first_row ? stored_entry_new(entry) : NULL;
    gboolean was_public = entry_is_public(entry);
    for (Row *row = rows; row < rows + count; row++) {
        row->at = clock_now();
        note_clock(entry, row);
        if (!record_append(app->store, entry->id, row, error) || !take_row(app, entry, row, error))
            return FALSE;
    }
    if (!before)
        return entry_store_add(app->store, entry, error);
    return entry_store_update(app->store, entry, before, error) &&
           (was_public == entry_is_public(entry) || originals_follow(app, entry, error));
}

gboolean ledger_append(App *app, Entry *entry, Row *row, GError **error)
{
    return ledger_append_several(app, entry, row, 1, error);
}

gboolean ledger_append_batch(App *app, GPtrArray *entries, Row *row, GError **error)
{
    row->at = clock_now();
    for (guint i = 0; i < entries->len; i++)
        note_clock(entries->pdata[i], row);
    if (!record_append(app->store, NULL, row, error))
        return FALSE;
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];
        g_autoptr(StoredEntry) before = stored_entry_new(entry);
        if (!record_add_member(app->store, row, entry, error) ||
            !take_row(app, entry, row, error) ||
            !entry_store_update(app->store, entry, before, error))
            return FALSE;
    }
    return TRUE;
}

json_t *ledger_admission(json_t *claims, Admission admitted, State state)
{
    return json_pack("{s:O, s:s, s:s}", "fields", claims, "admitted", admission_name(admitted),
                     "state", state_name(state));
}

static gboolean has_decision(const GPtrArray *rows)
{
    for (guint i = 0; i < rows->len; i++)
        if (((const Row *)rows->pdata[i])->type == ROW_DECISION)
            return TRUE;
    return FALSE;
}

/* The entry that its rows give, with the projections told of each. The caller frees. */
static Entry *derive(Store *into, const char *id, const GPtrArray *rows, gboolean with_history,
                     GError **error)
{
    gint64 summarised = summary_position(rows);
    /* History aside, events only end what an operator decided. */
    gboolean needs_events = with_history || has_decision(rows);
    g_autoptr(Entry) entry = entry_new(id);
    projections_begin_replay(into);
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (row->retracted_by)
            continue;

        g_autoptr(json_t) events = row->number >= summarised ? json_array() : NULL;
        entry_apply(entry, row, needs_events ? events : NULL);
        if (!(with_history ? projections_update : projections_update_but_history)(into, entry, row,
                                                                                  events, error))
            return NULL;
    }
    return projections_end_replay(into, entry, error) ? g_steal_pointer(&entry) : NULL;
}

Entry *ledger_derive_for_audit(Store *into, const char *id, const GPtrArray *rows, GError **error)
{
    g_autoptr(Entry) entry = derive(into, id, rows, FALSE, error);
    return entry && entry_store_add_indexes(into, entry, error) ? g_steal_pointer(&entry) : NULL;
}

gboolean ledger_replay(App *app, const char *id, GError **error)
{
    g_autoptr(GPtrArray) rows = record_rows_of(app->store, id, RECORD_END, error);
    g_autoptr(Entry) entry = rows && projections_clear(app->store, id, error)
                                 ? derive(app->store, id, rows, TRUE, error)
                                 : NULL;
    g_autoptr(json_t) terms = entry ? entry_index_terms(entry) : NULL;
    return entry && entry_store_put(app->store, entry, terms, error) &&
           originals_follow_replay(app, id, error);
}

typedef struct {
    App *app;
    gint64 done;
    gint64 expected;
} Rebuild;

static gboolean rebuild_one(const char *id, const GPtrArray *rows, gpointer data, GError **error)
{
    Rebuild *rebuild = data;
    app_progress(rebuild->app, "Rebuilding", rebuild->done,
                 MAX(rebuild->expected, rebuild->done + 1));
    rebuild->done++;
    g_autoptr(Entry) entry = derive(rebuild->app->store, id, rows, TRUE, error);
    return entry && entry_store_add(rebuild->app->store, entry, error);
}

static gboolean derive_all(App *app, gint64 *count, GError **error)
{
    Rebuild rebuild = {app};
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    if (!transaction ||
        !entry_query_count(app->store, &(EntryQuery){.include_private = TRUE}, &rebuild.expected,
                           error) ||
        !entry_store_clear(app->store, error) || !projections_clear(app->store, NULL, error))
        return FALSE;
    search_index_hold(app->store);
    if (!record_each_entry(app->store, RECORD_END, rebuild_one, &rebuild, error) ||
        !search_index_release(app->store, error))
        return FALSE;
    app_progress(app, "Rebuilding", rebuild.done, rebuild.done);
    *count = rebuild.done;
    return transaction_commit(transaction, error);
}

static gboolean repair(App *app, gint64 *count, GError **error)
{
    g_autoptr(json_t) tables = store_tables_to_renew(app->store);
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    return transaction && store_renew_pages(app->store, tables, error) &&
           derive_all(app, count, error) && transaction_commit(transaction, error) &&
           store_reclaim_pages(app->store, error) && store_check_pages(app->store, error);
}

gboolean ledger_rebuild(App *app, gint64 *count, GError **error)
{
    g_autoptr(GError) fault = NULL;
    if (!store_check_record_numbers(app->store, error))
        return FALSE;
    if (store_check_pages(app->store, &fault) && derive_all(app, count, &fault))
        return TRUE;
    if (error_is_damage(fault)) {
        app_notice(
            app, "the database has damaged pages, so its derived tables and indexes are made anew");
        g_clear_error(&fault);
        if (repair(app, count, &fault))
            return TRUE;
    }
    if (error_is_damage(fault))
        return fail(
            error, ERROR_UNAVAILABLE,
            "the damage reaches a table that is not derived from the record; restore a backup");
    g_propagate_error(error, g_steal_pointer(&fault));
    return FALSE;
}
