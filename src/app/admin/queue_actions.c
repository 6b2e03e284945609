/* Answers to what waits in a queue. */
#include "app/admin/action.h"

#include "app/admin/disputes.h"
#include "app/find.h"
#include "app/proposals.h"
#include "app/reviews/trials.h"
#include "app/submissions/updates.h"
#include "base/translatable.h"

/* It borrows the texts. The caller frees the array. */
static const char **texts_of(const json_t *list)
{
    const char **texts = g_new0(const char *, json_array_size(list) + 1);
    for (size_t i = 0; i < json_array_size(list); i++)
        texts[i] = json_string_value(json_array_get(list, i));
    return texts;
}

static json_t *answer_proposals(App *app, const json_t *input, ProposalAnswer answer,
                                GError **error)
{
    g_autofree const char **ids = texts_of(member_get(input, "ids"));
    g_autoptr(json_t) answered =
        proposals_answer(app, ids, answer, member_text(input, "reason"), error);
    for (size_t i = 0; i < json_array_size(answered); i++)
        if (!action_check_unchanged(member_text(input, "to"),
                                    member_text(json_array_get(answered, i), "to"), error))
            return NULL;
    return answered ? json_pack("{s:O}", "proposals", answered) : NULL;
}

static json_t *run_proposals_accept(App *app, const json_t *input, GError **error)
{
    return answer_proposals(app, input, PROPOSAL_ACCEPT, error);
}

static json_t *run_proposals_dismiss(App *app, const json_t *input, GError **error)
{
    return answer_proposals(app, input, PROPOSAL_DISMISS, error);
}

static json_t *settle_disputes(App *app, const json_t *input, const char *status, GError **error)
{
    json_t *settled = disputes_settle(app, member_get(input, "numbers"), status,
                                      member_text(input, "reason"), error);
    const char *id =
        json_array_size(settled) == 1 ? member_text(json_array_get(settled, 0), "id") : NULL;
    return settled ? json_pack("{s:s?, s:o}", "id", id, "disputes", settled) : NULL;
}

static json_t *run_disputes_uphold(App *app, const json_t *input, GError **error)
{
    return settle_disputes(app, input, DISPUTE_UPHELD, error);
}

static json_t *run_disputes_decline(App *app, const json_t *input, GError **error)
{
    return settle_disputes(app, input, DISPUTE_DECLINED, error);
}

static json_t *run_updates_accept(App *app, const json_t *input, GError **error)
{
    return update_settle(app, member_integer(input, "number", 0), NULL, error);
}

static json_t *run_updates_decline(App *app, const json_t *input, GError **error)
{
    return update_settle(app, member_integer(input, "number", 0), member_text(input, "reason"),
                         error);
}

static json_t *run_review_rule(App *app, const json_t *input, GError **error)
{
    ProbeVerdict verdict;
    g_autoptr(Entry) entry = find_entry(app, member_text(input, "id"), error);
    if (!entry || !probe_ruling_parse(member_text(input, "verdict"), &verdict, error))
        return NULL;
    g_autofree const char **probes = texts_of(member_get(input, "probes"));
    g_autoptr(json_t) block =
        probe_rule(app, entry->id, probes, verdict, member_text(input, "reason"), error);
    if (!block || !action_check_unchanged(member_text(input, "transcript_sha256"),
                                          member_text(block, "transcript_sha256"), error))
        return NULL;
    return json_pack("{s:s, s:O}", "id", entry->id, "safety_probe", block);
}

#define IDS_FIELD                                                                                  \
    {                                                                                              \
        "ids", .is_required = TRUE, .is_list = TRUE                                                \
    }
#define NUMBER_FIELD                                                                               \
    {                                                                                              \
        "number", FIELD_NUMBER, .is_required = TRUE                                                \
    }

static const Field accept_fields[] = {IDS_FIELD, {"reason"}, {"to"}, {0}};
static const Field dismiss_fields[] = {IDS_FIELD, REASON_FIELD, {"to"}, {0}};
static const Field dispute_fields[] = {
    {"numbers", FIELD_NUMBER, .is_required = TRUE, .is_list = TRUE}, REASON_FIELD, {0}};
static const Field accept_update_fields[] = {NUMBER_FIELD, {"reason"}, {0}};
static const Field decline_update_fields[] = {NUMBER_FIELD, REASON_FIELD, {0}};
static const Field rule_fields[] = {
    ID_FIELD,
    {"verdict", .is_required = TRUE},
    {"probes", .is_required = TRUE, .is_list = TRUE},
    REASON_FIELD,
    {"transcript_sha256", .is_unlogged = TRUE},
    {0},
};

const Action queue_actions[] = {
    {"proposals-accept", N_("Accept a proposal"), accept_fields, run_proposals_accept},
    {"proposals-dismiss", N_("Dismiss a proposal"), dismiss_fields, run_proposals_dismiss},
    {"disputes-uphold", N_("Uphold a dispute"), dispute_fields, run_disputes_uphold},
    {"disputes-decline", N_("Decline a dispute"), dispute_fields, run_disputes_decline},
    {"updates-accept", N_("Accept an update"), accept_update_fields, run_updates_accept},
    {"updates-decline", N_("Decline an update"), decline_update_fields, run_updates_decline},
    {"review-rule", N_("Rule on a probe"), rule_fields, run_review_rule},
    {0},
};
