#include "app/audit/recompute.h"

#include "app/ledger.h"
#include "app/publish.h"
#include "base/json_write.h"
#include "rules/fold.h"
#include "rules/lifecycle.h"
#include "store/entry_query.h"
#include "store/entry_store.h"
#include "store/publication_store.h"
#include "store/record_store.h"

typedef struct {
    App *app;
    const GArray *milestones;
    AuditCounts *counts;
    Methods present;
    gint64 expected;
    Store *derived;
} Recomputation;

/* An entry, brought forward through its rows. */
typedef struct {
    const GPtrArray *rows;
    Entry *present; /* until `entry` has come so far */
    guint taken;
    Entry *entry;
    const Methods *methods; /* by which it has come so far */
} Replay;

static void replay_clear(Replay *replay)
{
    entry_free(replay->present);
    entry_free(replay->entry);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Replay, replay_clear)

/* Whether there were rows to take. A retraction among them, or a change of methods, sends it back
 * to the start. */
static gboolean replay_to(Replay *replay, gint64 position, const Methods *methods,
                          const Methods *present)
{
    Row *const *rows = (Row *const *)replay->rows->pdata;
    guint end = replay->taken;
    gboolean restarts = replay->taken > 0 && !methods_equal(replay->methods, methods);
    replay->methods = methods;
    for (; end < replay->rows->len && rows[end]->number <= position; end++)
        restarts |= row_is_about(rows[end], TOPIC_RETRACTION);
    if (end == replay->taken && !restarts)
        return FALSE;
    if (replay->present && end == replay->rows->len && methods_equal(methods, present)) {
        entry_free(replay->entry);
        replay->entry = g_steal_pointer(&replay->present);
        replay->taken = end;
    } else if (restarts) {
        g_autoptr(Entry) old = replay->entry;
        replay->entry = entry_new(old->id);
        replay->taken = 0;
    }
    for (; replay->taken < end; replay->taken++)
        if (!rows[replay->taken]->retracted_by || rows[replay->taken]->retracted_by > position)
            entry_apply_by(methods->axes, replay->entry, rows[replay->taken]);
    return TRUE;
}

static gboolean check_published(const Recomputation *work, const Entry *entry, gint64 number,
                                GError **error)
{
    const Methods *methods = &g_array_index(work->milestones, Milestone, number - 1).methods;
    if (methods->is_whole && entry_is_public(entry)) {
        /* Nearly every document agrees to the byte, and need not be parsed to find what differs. */
        g_autoptr(json_t) document = published_document_by(methods, entry);
        g_autofree char *text = json_write(document, JSON_STYLE_CANONICAL);
        gboolean agrees = FALSE;
        if (!publication_has_document(work->app->store, number, entry->id, text, &agrees, error))
            return FALSE;
        work->counts->recomputed += agrees;
        if (agrees)
            return TRUE;
    }
    g_autoptr(json_t) published = NULL;
    if (!publication_kept_document(work->app->store, number, entry->id, &published, error))
        return FALSE;
    const char *difference = published ? published_fault(methods, published, entry) : NULL;
    if (methods->lifecycle && !published != !entry_is_public(entry))
        difference = "presence";
    if (difference)
        return fail(error, ERROR_CONFLICT,
                    "publication %" G_GINT64_FORMAT
                    ", entry '%s': its %s is not what the record gives",
                    number, entry->id, difference);
    *(methods->is_whole ? &work->counts->recomputed : &work->counts->older_method) +=
        published != NULL;
    return TRUE;
}

static gboolean check_entry(const char *id, const GPtrArray *rows, gpointer data, GError **error)
{
    const Recomputation *work = data;
    g_auto(Replay) replay = {rows, ledger_derive_for_audit(work->derived, id, rows, error),
                             .entry = entry_new(id)};
    gboolean is_current = FALSE;
    if (!replay.present || !entry_store_holds(work->app->store, replay.present, &is_current, error))
        return FALSE;
    for (guint i = (guint)work->counts->chain_only; i < work->milestones->len; i++) {
        const Milestone *milestone = &g_array_index(work->milestones, Milestone, i);
        if (replay_to(&replay, milestone->position, &milestone->methods, &work->present) &&
            !check_published(work, replay.entry, (gint64)i + 1, error))
            return FALSE;
    }
    app_progress(work->app, "Auditing", ++work->counts->entries, work->expected);
    return is_current || fail(error, ERROR_CONFLICT,
                              "entry '%s': what is served is not what the record gives; `assay "
                              "rebuild` remakes it",
                              id);
}

gboolean recompute_entries(App *app, const GArray *milestones, Store *derived, AuditCounts *counts,
                           GError **error)
{
    Recomputation work = {app, milestones, counts, methods_present(), .derived = derived};
    g_autoptr(Transaction) transaction = store_begin_write(derived, error);
    if (!transaction ||
        !entry_query_count(app->store, &(EntryQuery){.include_private = TRUE}, &work.expected,
                           error) ||
        !record_each_entry(app->store, RECORD_END, check_entry, &work, error) ||
        !transaction_commit(transaction, error))
        return FALSE;
    return counts->entries == work.expected ||
           fail(error, ERROR_CONFLICT, "an entry is served that the record does not hold");
}
