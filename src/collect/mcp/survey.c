#include "collect/mcp/survey.h"

#include "base/message.h"
#include "base/text.h"
#include "collect/mcp/oauth.h"
#include "formats/mcp/capture.h"
#include "rules/register/tier.h"

static const struct {
    const char *capability, *method, *member, *kept_as;
} other_lists[] = {
    {"prompts", "prompts/list", "prompts", "prompts"},
    {"resources", "resources/list", "resources", "resources"},
    {"resources", "resources/templates/list", "resourceTemplates", "resource_templates"},
};

static const char *reachability_of(McpFault fault, gboolean is_open)
{
    if (fault == MCP_FAULT_OURS || fault == MCP_FAULT_LIMITED)
        return NULL;
    if (fault == MCP_FAULT_GATED)
        return "gated";
    if (is_open)
        return "alive";
    return fault == MCP_FAULT_UNREACHABLE ? "unreachable" : "not_mcp";
}

static void note_outcome(json_t *survey, const McpSession *session, const GError *failure)
{
    McpFault fault = failure ? mcp_session_fault(session) : MCP_FAULT_NONE;
    const NetResponse *response = mcp_session_response(session);
    member_set_text(survey, "reachability",
                    reachability_of(fault, mcp_session_server(session) != NULL));
    member_set_message(survey, "cause", failure ? error_message(failure) : NULL);
    member_set(survey, "complete", json_boolean(!failure));
    if (fault == MCP_FAULT_LIMITED)
        member_set_text(survey, "inconclusive", "limited");
    else if (fault == MCP_FAULT_OURS)
        member_set_text(survey, "inconclusive", net_failure_name(response->failure));
    if (response)
        member_set(survey, "trail", net_response_trail(response));
    if (failure)
        member_set_text(survey, "log", mcp_session_log(session));
}

static gboolean passes_plain_http(const NetResponse *response)
{
    for (guint i = 0; response && i < response->hops->len; i++) {
        if (url_is_exposed(g_array_index(response->hops, NetHop, i).url))
            return TRUE;
    }
    return FALSE;
}

/* NULL unless the server answered in MCP or asked for credentials. */
static json_t *remote_auth(const McpTarget *target, const McpSession *session, const json_t *survey)
{
    const char *reachability = member_text(survey, "reachability");
    gboolean is_gated = text_equal(reachability, "gated");
    if (!is_gated && !text_equal(reachability, "alive"))
        return NULL;
    const NetResponse *response = mcp_session_response(session);
    int status = is_gated && response ? response->status : 0;
    g_autofree char *challenge =
        status ? net_response_header_list(response, "www-authenticate") : NULL;
    /* A bare 403 is as likely to be a firewall's, and 402 is about payment. */
    gboolean asks = is_gated && (challenge || (status != 402 && status != 403));
    gboolean plain_http = url_is_exposed(target->url) || passes_plain_http(response);
    json_t *oauth = oauth_discover(target, challenge || !asks ? challenge : "");
    return json_pack("{s:b, s:b, s:o?, s:o?, s:b}", "answers_strangers",
                     member_is_true(survey, "complete"), "asks", asks, "status",
                     status ? json_integer(status) : NULL, "oauth", oauth, "plain_http",
                     plain_http);
}

/* The tier rests on the tools, so trouble with these lists is only noted. */
static void list_others(json_t *survey, McpSession *session)
{
    const json_t *offered = member_get(mcp_session_server(session), "capabilities");
    for (size_t i = 0; i < G_N_ELEMENTS(other_lists); i++) {
        g_autoptr(GError) failure = NULL;
        if (!member_get(offered, other_lists[i].capability) ||
            mcp_session_list(session, other_lists[i].method, other_lists[i].member,
                             member_get(survey, other_lists[i].kept_as), &failure))
            continue;
        json_array_append_new(member_get(survey, "notes"),
                              json_sprintf("%s: %s", other_lists[i].method, failure->message));
        if (mcp_session_fault(session) == MCP_FAULT_UNREACHABLE)
            return;
    }
}

static json_t *survey_once(const McpTarget *target, GError **error)
{
    g_autoptr(json_t) survey = survey_new(target->command ? "program" : "url");
    g_autoptr(McpSession) session = mcp_session_new(target);
    g_autoptr(GError) failure = NULL;
    if (!mcp_session_open(session, &failure) && target->command &&
        mcp_session_fault(session) == MCP_FAULT_OURS) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    const json_t *server = mcp_session_server(session);
    if (server)
        survey_describe_server(survey, server, member_text(server, "protocol_version"),
                               member_text(server, "transport"),
                               member_text(server, "instructions"));
    gboolean listed = server && mcp_session_list(session, "tools/list", "tools",
                                                 member_get(survey, "tools"), &failure);
    note_outcome(survey, session, failure);
    member_set(survey, "auth",
               target->command ? json_pack("{s:b}", "local", TRUE)
                               : remote_auth(target, session, survey));
    if (listed)
        list_others(survey, session);
    return g_steal_pointer(&survey);
}

json_t *mcp_survey(const McpTarget *target, GError **error)
{
    if (!target->headers || !*target->headers)
        return survey_once(target, error);

    /* The auth posture is what a stranger meets. */
    McpTarget anonymous = *target;
    anonymous.headers = NULL;
    g_autoptr(json_t) as_stranger = survey_once(&anonymous, error);
    json_t *survey = as_stranger ? survey_once(target, error) : NULL;
    if (survey)
        member_set(survey, "auth", json_or_null(member_get(as_stranger, "auth")));
    return survey;
}
