#include "collect/mcp/request.h"

#include "base/json_write.h"
#include "base/text.h"

#include <string.h>

#define META_PREFIX "io.modelcontextprotocol/"

enum {
    MAX_SERVER_REQUESTS = 20
};

void session_begin_call(McpSession *session)
{
    McpCall *call = &session->call;
    call->bytes = call->values = 0;
    call->fault = MCP_FAULT_NONE;
    call->timed_out = FALSE;
    session->refusal = 0;
}

void session_set_deadline(McpSession *session, double seconds)
{
    gint64 deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
    session->call.deadline = MIN(deadline, session->deadline);
}

json_t *session_client_info(void)
{
    return json_pack("{s:s, s:s}", "name", "assay", "version", ASSAY_VERSION);
}

static gboolean is_plain_header_value(const char *value)
{
    for (const char *at = value; *at; at++) {
        if (!g_ascii_isprint(*at))
            return FALSE;
    }
    return *value != ' ' && !g_str_has_suffix(value, " ") && !g_str_has_prefix(value, "=?base64?");
}

static void add_header(GPtrArray *headers, const char *prefix, const char *name, const char *value)
{
    if (is_plain_header_value(value)) {
        g_ptr_array_add(headers, g_strconcat(prefix, name, ": ", value, NULL));
        return;
    }
    g_autofree char *encoded = g_base64_encode((const guchar *)value, strlen(value));
    g_ptr_array_add(headers, g_strconcat(prefix, name, ": =?base64?", encoded, "?=", NULL));
}

static gboolean is_header_name(const char *name)
{
    return !text_is_empty(name) &&
           !name[strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_.")];
}

/* A schema may ask for an argument to be repeated in a header, for gateways to route by. */
static void add_argument_headers(GPtrArray *headers, const json_t *schema, json_t *arguments)
{
    const char *key;
    json_t *value;
    json_object_foreach(arguments, key, value) {
        const json_t *property = member_get(member_get(schema, "properties"), key);
        const char *name = member_text(property, "x-mcp-header");
        if (json_is_object(value)) {
            add_argument_headers(headers, property, value);
        } else if (is_header_name(name) && !json_is_null(value)) {
            g_autofree char *text = json_is_string(value) ? g_strdup(json_string_value(value))
                                                          : json_write(value, JSON_STYLE_CANONICAL);
            add_header(headers, "Mcp-Param-", name, text);
        }
    }
}

static GPtrArray *protocol_headers(const McpSession *session, const json_t *message)
{
    GPtrArray *headers = g_ptr_array_new_with_free_func(g_free);
    const char *version = session->is_stateless ? MCP_STATELESS_VERSION
                                                : member_text(session->server, "protocol_version");
    if (version)
        add_header(headers, "MCP-", "Protocol-Version", version);
    const char *method = member_text(message, "method");
    if (!session->is_stateless || !method)
        return headers;

    add_header(headers, "Mcp-", "Method", method);
    const json_t *params = member_get(message, "params");
    const char *name = member_text(params, "name");
    if (name)
        add_header(headers, "Mcp-", "Name", name);
    for (size_t i = 0; name && i < json_array_size(session->tools); i++) {
        const json_t *tool = json_array_get(session->tools, i);
        if (text_equal(member_text(tool, "name"), name))
            add_argument_headers(headers, member_get(tool, "inputSchema"),
                                 member_get(params, "arguments"));
    }
    return headers;
}

static gboolean send_message(McpSession *session, const json_t *message, GError **error)
{
    g_autoptr(GPtrArray) headers = protocol_headers(session, message);
    return session->transport->send(session->transport, message, headers, error);
}

static json_t *await_reply(McpSession *session, gint64 id, GError **error)
{
    for (int answered = 0;;) {
        g_autoptr(json_t) message = g_queue_pop_head(&session->call.inbox);
        if (!message) {
            if (!session->transport->receive(session->transport, error))
                return NULL;
        } else if (rpc_is_reply_to(message, id)) {
            return g_steal_pointer(&message);
        } else if (rpc_is_request(message) && answered++ < MAX_SERVER_REQUESTS) {
            g_autoptr(json_t) answer = rpc_answer(message);
            if (!send_message(session, answer, error))
                return NULL;
        }
    }
}

/* Some servers refuse a stranger in JSON-RPC, under HTTP 200. */
static gboolean asks_for_credentials(const json_t *refusal)
{
    const char *message = member_text(refusal, "message");
    return message && g_regex_match_simple("unauthori[sz]ed|authenticat|authori[sz]ation|"
                                           "api[ _-]?key|(access|bearer) token",
                                           message, G_REGEX_CASELESS, 0);
}

static json_t *result_of(McpSession *session, const json_t *reply, GError **error)
{
    McpCall *call = &session->call;
    const json_t *refusal = member_get(reply, "error");
    json_t *result = member_get(reply, "result");
    session->refusal = member_integer(refusal, "code", 0);
    if (asks_for_credentials(refusal))
        call_fail(call, MCP_FAULT_GATED, error,
                  "the server asks for credentials (JSON-RPC error %" G_GINT64_FORMAT ")",
                  session->refusal);
    else if (refusal)
        call_fail(call, MCP_FAULT_REFUSED, error,
                  "the server answered with JSON-RPC error %" G_GINT64_FORMAT, session->refusal);
    else if (!json_is_object(result))
        call_fail(call, MCP_FAULT_BROKEN, error, "the result is not an object");
    else if (text_equal(member_text(result, "resultType"), "input_required"))
        call_fail(call, MCP_FAULT_REFUSED, error, "the server wants input from a user first");
    else
        return json_incref(result);
    return NULL;
}

json_t *session_request(McpSession *session, const char *method, const json_t *params,
                        double seconds, GError **error)
{
    g_autoptr(json_t) all = params ? json_copy((json_t *)params) : json_object();
    if (session->is_stateless)
        member_set(all, "_meta",
                   json_pack("{s:s, s:{}, s:o}", META_PREFIX "protocolVersion",
                             MCP_STATELESS_VERSION, META_PREFIX "clientCapabilities",
                             META_PREFIX "clientInfo", session_client_info()));
    gint64 id = ++session->last_id;
    g_autoptr(json_t) request = rpc_request(id, method, all);

    session_set_deadline(session, seconds);
    g_autoptr(json_t) reply =
        send_message(session, request, error) ? await_reply(session, id, error) : NULL;
    return reply ? result_of(session, reply, error) : NULL;
}

gboolean session_notify(McpSession *session, const char *method, GError **error)
{
    g_autoptr(json_t) notification = rpc_request(0, method, NULL);
    session_set_deadline(session, session->target.timeout_seconds);
    return send_message(session, notification, error);
}
