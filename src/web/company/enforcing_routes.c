/* What clients, gates and guards exchange with the company's registry. */
#include "app/admin/tokens.h"
#include "app/company/reports.h"
#include "app/guard/answer.h"
#include "base/text.h"
#include "view/company/allowlist.h"
#include "web/admin/bearer.h"

static Reply *answer_allowlist(Request *request, GError **error)
{
    g_auto(Allowlist) allowlist = {0};
    return allowlist_write(request->app, request_parameter(request, "client"),
                           text_equal(request_query(request, "guard"), "true"), &allowlist, error)
               ? reply_text(allowlist.content_type, allowlist.text)
               : NULL;
}

const Route allowlist_route = {
    "GET",
    "/v1/allowlists/{client}",
    "The managed settings of claude, copilot, codex or gemini; takes guard=true",
    answer_allowlist,
    .is_slow = TRUE,
};

static Reply *answer_report(Request *request, GError **error)
{
    Reply *refusal = NULL;
    g_autoptr(json_t) token = bearer_authenticate(request, TOKEN_FOR_REPORTER, &refusal, error);
    g_autoptr(json_t) report = token ? request_json(request, error) : NULL;
    g_autoptr(json_t) taken =
        report ? report_take(request->app, member_text(token, "operator"), report, error) : NULL;
    return taken ? reply_json(taken) : refusal;
}

const Route report_route = {
    "POST",
    "/v1/reports",
    "Takes what a project or a machine uses, in place of its last report",
    answer_report,
    .is_slow = TRUE,
    .is_costly = TRUE,
    .is_private = TRUE,
};

static Reply *answer_guard(Request *request, GError **error)
{
    g_autoptr(json_t) answer =
        guard_answer_signed(request->app, request_query(request, "target"), error);
    return answer ? reply_json(answer) : NULL;
}

const Route guard_route = {
    "GET",
    "/v1/guard",
    "Whether a server may run, and its approved tools, signed for a guard to keep; takes target",
    answer_guard,
    .is_slow = TRUE,
};
