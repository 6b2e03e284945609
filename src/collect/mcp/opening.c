/* Finding out which era and transport a server speaks. */
#include "collect/mcp/request.h"

#define SERVER_INFO_KEY "io.modelcontextprotocol/serverInfo"

/* Some older servers say nothing to a method that they do not know. */
enum {
    FIRST_DISCOVERY_SECONDS = 4
};

static void describe_server(McpSession *session, const json_t *result, const json_t *info,
                            const char *version)
{
    session->server =
        json_pack("{s:s?, s:s?, s:s, s:s, s:O?, s:s?}", "name", member_text(info, "name"),
                  "version", member_text(info, "version"), "protocol_version", version, "transport",
                  session->transport->name, "capabilities", member_get(result, "capabilities"),
                  "instructions", member_text(result, "instructions"));
}

static gboolean discover(McpSession *session, double seconds, GError **error)
{
    session_begin_call(session);
    session->is_stateless = TRUE;
    g_autoptr(json_t) result = session_request(session, "server/discover", NULL, seconds, error);
    if (!result)
        return FALSE;
    if (!json_list_has(member_get(result, "supportedVersions"), MCP_STATELESS_VERSION))
        return call_fail(&session->call, MCP_FAULT_REFUSED, error,
                         "the server does not support protocol version " MCP_STATELESS_VERSION);
    describe_server(session, result, member_get(member_get(result, "_meta"), SERVER_INFO_KEY),
                    MCP_STATELESS_VERSION);
    return TRUE;
}

static gboolean shake_hands(McpSession *session, GError **error)
{
    session_begin_call(session);
    session->is_stateless = FALSE;
    g_autoptr(json_t) params =
        json_pack("{s:s, s:{}, s:o}", "protocolVersion", MCP_HANDSHAKE_VERSION, "capabilities",
                  "clientInfo", session_client_info());
    g_autoptr(json_t) result =
        session_request(session, "initialize", params, session->target.timeout_seconds, error);
    if (!result)
        return FALSE;
    const char *version = member_text(result, "protocolVersion");
    if (!version)
        return call_fail(&session->call, MCP_FAULT_NOT_MCP, error,
                         "the result of initialize has no protocolVersion");
    describe_server(session, result, member_get(result, "serverInfo"), version);

    /* Servers that mishandle this still list their tools, and a real failure will recur. */
    if (!session_notify(session, "notifications/initialized", NULL))
        session_begin_call(session);
    return TRUE;
}

static gboolean could_not_connect(const McpSession *session)
{
    const NetResponse *response = session->call.response;
    return response && response->failure != NET_OK && response->failure != NET_CUT_OFF &&
           response->failure != NET_TIMEOUT;
}

static gboolean open_in_either_era(McpSession *session, GError **error)
{
    double seconds = session->target.timeout_seconds;
    g_autoptr(GError) first = NULL;
    if (discover(session, MIN(seconds / 2, FIRST_DISCOVERY_SECONDS), &first))
        return TRUE;
    if (could_not_connect(session) || session->call.fault == MCP_FAULT_LIMITED) {
        g_propagate_error(error, g_steal_pointer(&first));
        return FALSE;
    }
    gboolean was_silent = session->call.timed_out;
    McpFault first_fault = session->call.fault;
    g_autoptr(GError) second = NULL;
    if (shake_hands(session, &second))
        return TRUE;

    /* A server that refuses the handshake is stateless, so what discovery met is what matters. */
    if (session->call.fault == MCP_FAULT_REFUSED && was_silent)
        return discover(session, seconds, error);
    if (session->call.fault == MCP_FAULT_REFUSED && first_fault != MCP_FAULT_NOT_MCP &&
        first_fault != MCP_FAULT_REFUSED)
        return call_fail(&session->call, first_fault, error, "%s", first->message);
    g_propagate_error(error, g_steal_pointer(&second));
    return FALSE;
}

static void drop_transport(McpSession *session)
{
    Transport *transport = g_steal_pointer(&session->transport);
    transport->free(transport);
    g_queue_clear_full(&session->call.inbox, (GDestroyNotify)json_decref);
}

static gboolean open_program(McpSession *session, GError **error)
{
    McpCall *call = &session->call;
    session->transport = transport_stdio_start(&session->target, call, error);
    if (!session->transport)
        return FALSE;
    g_autoptr(GError) cause = NULL;
    if (open_in_either_era(session, &cause))
        return TRUE;
    if (call->timed_out ||
        (call->fault != MCP_FAULT_UNREACHABLE && call->fault != MCP_FAULT_NOT_MCP)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    /* Some SDKs exit when the first message is not initialize. */
    drop_transport(session);
    session->transport = transport_stdio_start(&session->target, call, error);
    return session->transport && shake_hands(session, error);
}

static gboolean open_url(McpSession *session, GError **error)
{
    McpCall *call = &session->call;
    session->transport = transport_streamable_new(&session->target, call);
    g_autoptr(GError) by_post = NULL;
    if (open_in_either_era(session, &by_post))
        return TRUE;
    McpFault fault = call->fault;
    gint64 refusal = session->refusal;
    if (fault != MCP_FAULT_NOT_MCP && fault != MCP_FAULT_REFUSED) {
        g_propagate_error(error, g_steal_pointer(&by_post));
        return FALSE;
    }

    drop_transport(session);
    session_begin_call(session);
    session_set_deadline(session, session->target.timeout_seconds);
    g_autoptr(GError) by_get = NULL;
    session->transport = transport_sse_open(&session->target, call, &by_get);
    if (session->transport)
        return shake_hands(session, error);
    if (call->fault != MCP_FAULT_NOT_MCP && call->fault != MCP_FAULT_UNREACHABLE) {
        g_propagate_error(error, g_steal_pointer(&by_get));
        return FALSE;
    }
    if (refusal == RPC_METHOD_NOT_FOUND)
        return call_fail(call, MCP_FAULT_NOT_MCP, error,
                         "the server speaks JSON-RPC, but has no MCP methods");
    return call_fail(call, fault, error, "%s", by_post->message);
}

gboolean mcp_session_open(McpSession *session, GError **error)
{
    double total = session->target.total_seconds;
    session->deadline =
        total > 0 ? g_get_monotonic_time() + (gint64)(total * G_USEC_PER_SEC) : G_MAXINT64;
    return session->target.command ? open_program(session, error) : open_url(session, error);
}
