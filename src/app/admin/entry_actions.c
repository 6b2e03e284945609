/* Decisions on one entry. */
#include "app/admin/action.h"

#include "app/decide.h"
#include "app/find.h"
#include "app/jobs/job_kind.h"
#include "app/jobs/sweep.h"
#include "app/vouch.h"
#include "base/message.h"
#include "base/text.h"
#include "rules/entry_document.h"
#include "rules/tested.h"
#include "store/record_store.h"

/* Takes `decided`, which is NULL when the decision failed. */
static json_t *document_of(const App *app, Entry *decided)
{
    g_autoptr(Entry) entry = decided;
    RuleContext context = app_rule_context(app);
    return entry ? entry_document(entry, &context) : NULL;
}

/* A publisher can rewrite a candidate, or name another repository, while an operator reads it. */
static gboolean check_claims(App *app, const json_t *input, GError **error)
{
    g_autoptr(Entry) entry = find_entry(app, member_text(input, "id"), error);
    return entry && action_check_unchanged(member_text(input, "claims_sha256"),
                                           digest_json(entry->claims).hex, error);
}

static json_t *run_state(App *app, const json_t *input, GError **error)
{
    State state;
    if (!state_parse(member_text(input, "state"), &state, error) ||
        !check_claims(app, input, error))
        return NULL;
    return document_of(app, decide_state(app, member_text(input, "id"), state,
                                         member_text(input, "reason"), error));
}

static json_t *set_hidden(App *app, const json_t *input, gboolean hidden, GError **error)
{
    g_autoptr(Entry) entry = find_entry(app, member_text(input, "id"), error);
    if (!entry)
        return NULL;
    /* The log would otherwise tell of a decision that the record lacks. */
    if (entry->hidden == hidden && !entry->hidden_via)
        return fail_null_with(error, ERROR_CONFLICT,
                              message_new(hidden ? N_("[hidden_already] %s is hidden already")
                                                 : N_("[not_hidden] %s is not hidden"),
                                          entry->id));
    return document_of(app,
                       decide_hidden(app, entry->id, hidden, member_text(input, "reason"), error));
}

static json_t *run_hide(App *app, const json_t *input, GError **error)
{
    return set_hidden(app, input, TRUE, error);
}

static json_t *run_unhide(App *app, const json_t *input, GError **error)
{
    return set_hidden(app, input, FALSE, error);
}

static json_t *run_link(App *app, const json_t *input, GError **error)
{
    if (!check_claims(app, input, error))
        return NULL;
    return document_of(app,
                       vouch_link(app, member_text(input, "id"), member_is_true(input, "confirmed"),
                                  member_text(input, "reason"), error));
}

static json_t *run_tested(App *app, const json_t *input, GError **error)
{
    return document_of(app,
                       vouch_tested(app, member_text(input, "id"), member_text(input, "verdict"),
                                    member_text(input, "notes"), error));
}

static gboolean refuse_tested(G_GNUC_UNUSED App *app, G_GNUC_UNUSED const json_t *input,
                              GError **error)
{
    return fail(
        error, ERROR_FORBIDDEN,
        "a tested verdict is a person's word, so a script can neither give nor withdraw one");
}

/* Withdrawing a verdict would bring back the one before it. */
static gboolean refuse_retracting_tested(App *app, const json_t *input, GError **error)
{
    gint64 number = member_integer(input, "row", 0);
    g_auto(GStrv) owners = record_owners_of(app->store, number, error);
    if (!owners || !*owners)
        return owners != NULL;
    g_autoptr(GPtrArray) verdicts =
        record_latest_rows(app->store, *owners, TOPIC_TESTED, number + 1, 1, error);
    if (verdicts && verdicts->len > 0 && ((const Row *)verdicts->pdata[0])->number == number)
        return refuse_tested(app, input, error);
    return verdicts != NULL;
}

static json_t *run_retract(App *app, const json_t *input, GError **error)
{
    gint64 number = member_integer(input, "row", 0);
    g_auto(GStrv) owners = decide_retraction(app, number, member_text(input, "reason"), error);
    if (!owners)
        return NULL;
    json_t *result = json_pack("{s:I, s:s?, s:[]}", "retracted", (json_int_t)number, "id",
                               owners[1] ? NULL : owners[0], "entries");
    for (char **id = owners; *id; id++)
        json_array_append_new(member_get(result, "entries"), json_text(*id));
    return result;
}

static json_t *run_rerun(App *app, const json_t *input, GError **error)
{
    const char *source = member_text(input, "source"), *reference = member_text(input, "id");
    if (!source && !reference)
        return fail_null(error, ERROR_INPUT, "give a \"source\", an \"id\" or both");
    g_autoptr(Entry) entry = reference ? find_entry(app, reference, error) : NULL;
    if (reference && !entry)
        return NULL;
    const char *id = entry ? entry->id : NULL;
    gboolean is_known = FALSE;
    for (const JobKind *const *kind = job_kinds(); *kind; kind++) {
        if (source && !text_equal(source, (*kind)->name))
            continue;
        is_known = TRUE;
        if (!sweep_request(app, (*kind)->name, id, error))
            return NULL;
    }
    return is_known ? json_pack("{s:s?, s:s?}", "source", source, "id", id)
                    : fail_null(error, ERROR_NOT_FOUND, "there is no source '%s'", source);
}

#define CLAIMS_FIELD                                                                               \
    {                                                                                              \
        "claims_sha256", .is_unlogged = TRUE                                                       \
    }

static const Field state_fields[] = {
    ID_FIELD, {"state", .is_required = TRUE}, REASON_FIELD, CLAIMS_FIELD, {0}};
static const Field hiding_fields[] = {ID_FIELD, REASON_FIELD, {0}};
static const Field link_fields[] = {
    ID_FIELD, {"confirmed", FIELD_FLAG, .is_required = TRUE}, REASON_FIELD, CLAIMS_FIELD, {0}};
static const Field tested_fields[] = {ID_FIELD, {"verdict", .is_required = TRUE}, {"notes"}, {0}};
static const Field retract_fields[] = {
    {"row", FIELD_NUMBER, .is_required = TRUE}, REASON_FIELD, {0}};
static const Field rerun_fields[] = {{"source"}, {"id"}, {0}};

const Action entry_actions[] = {
    {"state", N_("Change the state"), state_fields, run_state},
    {"hide", N_("Hide"), hiding_fields, run_hide},
    {"unhide", N_("Unhide"), hiding_fields, run_unhide},
    {"link", N_("Confirm or deny links"), link_fields, run_link},
    {"tested", N_("Record a verdict"), tested_fields, run_tested, refuse_tested},
    {"retract", N_("Retract a row"), retract_fields, run_retract, refuse_retracting_tested},
    {"rerun", N_("Run jobs again"), rerun_fields, run_rerun},
    {0},
};
