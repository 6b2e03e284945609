#include "app/proposals.h"

#include "app/decide.h"
#include "app/find.h"
#include "rules/identity.h"
#include "rules/proposal.h"
#include "store/dismissal_store.h"
#include "store/entry_query.h"

typedef struct {
    Store *store;
    json_t *proposals;
} Gathering;

static json_t *describe(const Entry *entry, const ProposalRule *rule, const WarningRule *cause)
{
    const Signal *evidence = &entry->signals[cause->evidence];
    return json_pack("{ss ss ss ss ss ss so ss?}", "id", entry->id, "name", entry_name(entry),
                     "state", state_name(lifecycle_state(entry)), "to", state_name(rule->to),
                     "warning", cause->id, "reason", cause->title, "observed_at",
                     json_instant(evidence->observed_at), "source", evidence->source);
}

static gboolean gather(Entry *entry, gpointer data, GError **error)
{
    const Gathering *gathering = data;
    for (const ProposalRule *rule = proposal_rules; rule->warning; rule++) {
        const WarningRule *cause = proposal_cause(rule, entry);
        gboolean is_dismissed = FALSE;
        if (cause && !dismissal_holds(gathering->store, entry->id, cause->id, &is_dismissed, error))
            return FALSE;
        if (cause && !is_dismissed) {
            json_array_append_new(gathering->proposals, describe(entry, rule, cause));
            break;
        }
    }
    return TRUE;
}

json_t *proposals_list(App *app, GError **error)
{
    g_autoptr(Store) past = NULL;
    if (!find_past_store(app, &past, error))
        return NULL;
    g_autoptr(json_t) proposals = json_array();
    Gathering gathering = {past ? past : app->store, proposals};
    const EntryQuery query = {.key = KEY_PROPOSED,
                              .states = STATE_BIT(STATE_WARNING) | STATE_BIT(STATE_LEGACY),
                              .sort = SORT_ID};
    return entry_query_each(gathering.store, &query, gather, &gathering, error)
               ? g_steal_pointer(&proposals)
               : NULL;
}

static gboolean make_move(App *app, const json_t *proposal, const char *reason, GError **error)
{
    State to;
    if (!state_parse(member_text(proposal, "to"), &to, error))
        return FALSE;
    g_autoptr(Entry) entry = decide_state(app, member_text(proposal, "id"), to,
                                          reason ? reason : member_text(proposal, "reason"), error);
    return entry != NULL;
}

static gboolean dismiss(App *app, Entry *entry, const json_t *proposal, const char *reason,
                        GError **error)
{
    g_autoptr(json_t) body = json_pack("{ss}", "warning", member_text(proposal, "warning"));
    return decision_record(app, entry, TOPIC_DISMISSAL, body, reason, error);
}

json_t *proposals_answer(App *app, const char *const *references, ProposalAnswer answer,
                         const char *reason, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    if (!transaction)
        return NULL;
    g_autoptr(json_t) answered = json_array();
    for (size_t i = 0; references[i]; i++) {
        g_autoptr(Entry) entry = find_entry(app, references[i], error);
        if (!entry || !gather(entry, &(Gathering){app->store, answered}, error))
            return NULL;
        const json_t *proposal = json_array_get(answered, i);
        if (!proposal)
            return fail_null(error, ERROR_CONFLICT, "nothing is proposed for '%s'", entry->id);
        if (answer == PROPOSAL_ACCEPT ? !make_move(app, proposal, reason, error)
                                      : !dismiss(app, entry, proposal, reason, error))
            return NULL;
    }
    return transaction_commit(transaction, error) ? g_steal_pointer(&answered) : NULL;
}
