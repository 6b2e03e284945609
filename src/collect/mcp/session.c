#include "base/digest.h"
#include "base/text.h"
#include "collect/mcp/request.h"

#include <string.h>

McpSession *mcp_session_new(const McpTarget *target)
{
    McpSession *session = g_new0(McpSession, 1);
    session->target = *target;
    session->target.url = g_strdup(target->url);
    session->target.headers = (const char *const *)g_strdupv((GStrv)target->headers);
    session->target.command = (const char *const *)g_strdupv((GStrv)target->command);
    session->target.environment = (const char *const *)g_strdupv((GStrv)target->environment);
    session->call.log = g_string_new(NULL);
    return session;
}

void mcp_session_free(McpSession *session)
{
    if (session->transport)
        session->transport->free(session->transport);
    g_queue_clear_full(&session->call.inbox, (GDestroyNotify)json_decref);
    g_clear_pointer(&session->call.response, net_response_unref);
    g_string_free(session->call.log, TRUE);
    json_decref(session->server);
    json_decref(session->tools);
    g_free((char *)session->target.url);
    g_strfreev((GStrv)session->target.headers);
    g_strfreev((GStrv)session->target.command);
    g_strfreev((GStrv)session->target.environment);
    g_free(session);
}

McpFault mcp_session_fault(const McpSession *session)
{
    return session->call.fault;
}

const json_t *mcp_session_server(const McpSession *session)
{
    return session->server;
}

const NetResponse *mcp_session_response(const McpSession *session)
{
    return session->call.response;
}

const char *mcp_session_log(const McpSession *session)
{
    return session->call.log->len > 0 ? session->call.log->str : NULL;
}

enum {
    IDLE_PAGES_AT_THE_END = 3
};

/* An item that an earlier page had is left out. `seen` holds the digests of those. */
static gboolean take_items(McpCall *call, const json_t *page, const char *member, json_t *items,
                           json_t *seen, GError **error)
{
    const json_t *found = member_get(page, member);
    if (!json_is_array(found))
        return call_fail(call, MCP_FAULT_BROKEN, error, "the result has no list of %s", member);
    gboolean is_paged = member_get(page, "nextCursor") || json_object_size(seen) > 0;
    g_autoptr(json_t) digests = json_object();
    for (size_t i = 0; i < json_array_size(found); i++) {
        Digest digest = is_paged ? digest_json(json_array_get(found, i)) : (Digest){""};
        if (member_get(seen, digest.hex))
            continue;
        if (json_array_size(items) >= MCP_MAX_ITEMS)
            return call_fail(call, MCP_FAULT_BROKEN, error, "the list has more than %s items",
                             text_count(MCP_MAX_ITEMS).text);
        member_set(digests, digest.hex, json_true());
        json_array_append(items, json_array_get(found, i));
    }
    json_object_update(seen, digests);
    return TRUE;
}

/* A server need not implement a list that it does not announce. */
static gboolean is_not_offered(const McpSession *session, const char *method)
{
    g_autofree char *feature = g_strndup(method, strcspn(method, "/"));
    gboolean is_announced =
        member_get(member_get(session->server, "capabilities"), feature) != NULL;
    return session->refusal == RPC_METHOD_NOT_FOUND &&
           (!is_announced || !text_equal(feature, "tools"));
}

gboolean mcp_session_list(McpSession *session, const char *method, const char *member,
                          json_t *items, GError **error)
{
    g_return_val_if_fail(session->server, FALSE);
    McpCall *call = &session->call;
    session_begin_call(session);
    g_autoptr(json_t) params = json_object();
    g_autoptr(json_t) cursors = json_object();
    g_autoptr(json_t) seen_items = json_object();
    int idle_pages = 0;
    for (int number = 1; number <= MCP_MAX_PAGES; number++) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(json_t) page =
            session_request(session, method, params, session->target.timeout_seconds, &cause);
        if (!page && number == 1 && is_not_offered(session, method)) {
            session_begin_call(session);
            return TRUE;
        }
        if (!page)
            return call_fail(call, call->fault, error, "%s", cause->message);
        size_t before = json_array_size(items);
        if (!take_items(call, page, member, items, seen_items, error))
            return FALSE;

        json_t *cursor = member_get(page, "nextCursor");
        if (!cursor)
            return TRUE;
        /* A cursor is opaque, and may be the same each time. Only pages that come round again
         * with nothing new show that the list has ended. */
        Digest seen = digest_json(cursor);
        if (json_array_size(items) > before)
            idle_pages = 0;
        else if (member_get(cursors, seen.hex) && ++idle_pages == IDLE_PAGES_AT_THE_END)
            return TRUE;
        json_object_set_new(cursors, seen.hex, json_true());
        json_object_set(params, "cursor", cursor);
    }
    return call_fail(call, MCP_FAULT_BROKEN, error, "the list has more than %d pages",
                     MCP_MAX_PAGES);
}

json_t *mcp_session_list_tools(McpSession *session, GError **error)
{
    g_autoptr(json_t) tools = json_array();
    if (!mcp_session_list(session, "tools/list", "tools", tools, error))
        return NULL;
    json_decref(session->tools);
    session->tools = json_incref(tools);
    return g_steal_pointer(&tools);
}

json_t *mcp_session_call_tool(McpSession *session, const char *name, const json_t *arguments,
                              GError **error)
{
    g_return_val_if_fail(session->server, NULL);
    session_begin_call(session);
    g_autoptr(json_t) params =
        json_pack("{s:o, s:o}", "name", json_text(name), "arguments",
                  arguments ? json_incref((json_t *)arguments) : json_object());
    return session_request(session, "tools/call", params, session->target.timeout_seconds, error);
}
