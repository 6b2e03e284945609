/* The company's decisions, as the console, scripts and commands make them. */
#include "app/admin/action.h"
#include "app/company/decisions.h"
#include "app/company/requests.h"
#include "app/company/watching.h"
#include "app/register/inspection.h"
#include "base/text.h"
#include "base/translatable.h"
#include "formats/mcp/capture.h"

static json_t *inspect_saved_list(App *app, const json_t *list, GError **error)
{
    g_autoptr(Scanner) scanner = scanner_new(app->settings, app_now(app), error);
    g_autoptr(json_t) survey = scanner ? survey_of_capture(list, error) : NULL;
    g_autoptr(json_t) inspection = survey ? inspection_of_survey(scanner, survey) : NULL;
    if (member_get(inspection, "cause"))
        return fail_null(error, ERROR_INPUT, "the tools cannot be allowed: %s",
                         member_text(inspection, "cause"));
    return g_steal_pointer(&inspection);
}

static json_t *decide(App *app, const json_t *input, gboolean is_block, GError **error)
{
    gint64 number = member_integer(input, "request", 0);
    g_autoptr(json_t) request = number ? request_get_open(app, number, error) : NULL;
    const json_t *tools = member_get(input, "tools");
    g_autoptr(json_t) inspection = tools ? inspect_saved_list(app, tools, error) : NULL;
    if ((number && !request) || (tools && !inspection))
        return NULL;
    json_t *release = member_get(input, "release");
    if (!release && inspection)
        release = member_get(member_get(request, "inspection"), "release");
    if (release && !inspection)
        inspection = json_object();
    if (release)
        json_object_set(inspection, "release", release);
    const char *target = member_text(input, "target");
    if (request && !text_equal(target, member_text(request, "target")))
        return fail_null(error, ERROR_INPUT, "request %" G_GINT64_FORMAT " is for %s", number,
                         member_text(request, "target"));
    DecisionWish wish = {
        .is_block = is_block,
        .target = target,
        .reason = member_text(input, "reason"),
        .owner = member_text(input, "owner"),
        .expires = member_text(input, "expires"),
        .instead = is_block ? member_text(input, "instead") : NULL,
        .seen = is_block ? NULL : member_text(input, "seen"),
        .inspection = inspection ? inspection : member_get(request, "inspection"),
        .accept = member_get(input, "accept"),
        .registry = member_text(input, "registry"),
        .kind = member_text(input, "kind"),
        .name = member_text(input, "name"),
        .commands = member_get(input, "commands"),
    };
    if (!is_block && !inspection_check_exists(wish.inspection, error))
        return NULL;
    g_autoptr(json_t) made = decision_make(app, &wish, error);
    json_t *answered = made ? requests_settle_decided(app, error) : NULL;
    if (!answered)
        return NULL;
    member_set(made, "requests", answered);
    return g_steal_pointer(&made);
}

static json_t *run_allow(App *app, const json_t *input, GError **error)
{
    return decide(app, input, FALSE, error);
}

static json_t *run_block(App *app, const json_t *input, GError **error)
{
    return decide(app, input, TRUE, error);
}

static json_t *run_undo(App *app, const json_t *input, GError **error)
{
    return decision_undo(app, member_text(input, "decision"), member_text(input, "reason"), error);
}

static json_t *run_decline(App *app, const json_t *input, GError **error)
{
    return request_settle(app, member_integer(input, "request", 0), REQUEST_DECLINED,
                          member_text(input, "reason"), error);
}

/* One form has a button for each, so each takes what the others do. The target may hold a secret,
 * and is logged as the decision has it. */
#define FORM_FIELDS                                                                                \
    REASON_FIELD, {"owner"}, {"expires"}, {"instead"},                                             \
    {                                                                                              \
        "seen", .is_unlogged = TRUE                                                                \
    }
#define TARGET_FIELDS                                                                              \
    {"target", .is_required = TRUE, .is_unlogged = TRUE}, {"request", FIELD_NUMBER}, FORM_FIELDS

static const Field allow_fields[] = {
    TARGET_FIELDS,
    {"accept", .is_list = TRUE},
    {"kind"},
    {"registry", .is_unlogged = TRUE},
    {"name"},
    {"commands", .is_list = TRUE},
    {"tools", FIELD_OBJECT, .is_unlogged = TRUE},
    {"release", FIELD_OBJECT, .is_unlogged = TRUE},
    {0},
};
static const Field block_fields[] = {TARGET_FIELDS, {0}};
static const Field undo_fields[] = {
    {"decision", .is_required = TRUE, .is_unlogged = TRUE}, REASON_FIELD, {0}};
static const Field decline_fields[] = {{"request", FIELD_NUMBER, .is_required = TRUE},
                                       {"target", .is_unlogged = TRUE},
                                       FORM_FIELDS,
                                       {0}};

const Action company_actions[] = {
    {"allow", N_("Allow"), allow_fields, run_allow, .finish = watch_allowed_release},
    {"block", N_("Block"), block_fields, run_block},
    {"decisions-undo", N_("Undo a decision"), undo_fields, run_undo},
    {"requests-decline", N_("Decline a request"), decline_fields, run_decline},
    {0},
};
