#include "app/rewrites.h"

#include "app/ledger.h"
#include "rules/submissions/rewrite.h"
#include "rules/tested.h"
#include "store/entry_query.h"
#include "store/record_store.h"
#include "store/shared_store.h"

/* `latest` is the publisher's row that was just appended, if there is one. */
static gboolean end_what_is_outdated(App *app, Entry *entry, const Row *latest, GError **error)
{
    gboolean is_confirmed = entry->decided_state == STATE_VERIFIED;
    gboolean is_tested = entry_operator_test(entry) != NULL;
    if (!is_confirmed && !is_tested)
        return TRUE;
    g_autoptr(GPtrArray) rows = record_rows_of(app->store, entry->id, RECORD_END, error);
    if (!rows)
        return FALSE;

    static const char reason[] = "Its publisher rewrote the listing";
    const char *actor = latest ? latest->actor : "upgrade";
    g_autoptr(json_t) move = json_pack("{s:s, s:s, s:s}", "to", state_name(STATE_LISTED), "via",
                                       "rewrite", "reason", reason);
    g_autoptr(json_t) lapse = json_pack("{s:b, s:s}", "lapsed", TRUE, "reason", reason);
    return (!is_confirmed || !is_rewritten_since(entry, rows, TOPIC_STATE, latest) ||
            ledger_append(app, entry, &(Row){ROW_OBSERVATION, TOPIC_STATE, actor, move}, error)) &&
           (!is_tested || !is_rewritten_since(entry, rows, TOPIC_TESTED, latest) ||
            ledger_append(app, entry, &(Row){ROW_OBSERVATION, TOPIC_TESTED, actor, lapse}, error));
}

gboolean rewrite_take_claims(App *app, Entry *entry, Row *row, GError **error)
{
    return ledger_append(app, entry, row, error) && end_what_is_outdated(app, entry, row, error);
}

static gboolean check_entry(Entry *entry, gpointer app, GError **error)
{
    return end_what_is_outdated(app, entry, NULL, error);
}

gboolean rewrites_catch_up(App *app, GError **error)
{
    g_autofree char *is_due = NULL;
    if (!shared_value_get(app->store, SHARED_REWRITES_UNCHECKED, &is_due, error))
        return FALSE;
    if (!is_due)
        return TRUE;
    EntryQuery all = {.include_private = TRUE, .sort = SORT_ID};
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    return transaction && entry_query_each(app->store, &all, check_entry, app, error) &&
           shared_value_set(app->store, SHARED_REWRITES_UNCHECKED, NULL, error) &&
           transaction_commit(transaction, error);
}
