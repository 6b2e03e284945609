#include "collect/reviews/a2a.h"

#include "base/text.h"
#include "formats/agent_card.h"

void a2a_agent_clear(A2aAgent *agent)
{
    g_clear_pointer(&agent->url, g_free);
    g_clear_pointer(&agent->tenant, g_free);
    g_clear_pointer(&agent->context_id, g_free);
    g_clear_pointer(&agent->task_id, g_free);
}

static char *origin_of(const char *url)
{
    g_autoptr(GUri) uri =
        g_uri_parse(url, G_URI_FLAGS_ENCODED | G_URI_FLAGS_SCHEME_NORMALIZE, NULL);
    if (!uri || !g_uri_get_host(uri))
        return NULL;
    g_autofree char *host = g_ascii_strdown(g_uri_get_host(uri), -1);
    return g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), NULL, host, g_uri_get_port(uri),
                      "", NULL, NULL);
}

static json_t *fetch_card(Endpoint *endpoint, GError **error)
{
    const char *base = endpoint->url;
    const char *path = "/.well-known/agent-card.json";
    g_autofree char *url = g_str_has_suffix(base, ".json")
                               ? g_strdup(base)
                               : g_strconcat(base, path + g_str_has_suffix(base, "/"), NULL);
    g_autoptr(NetResponse) response = endpoint_send(endpoint, url, NULL, NULL, error);
    return response && endpoint_check_status(response, error)
               ? json_parse(response->body->str, (gssize)response->body->len, error)
               : NULL;
}

gboolean a2a_find(Endpoint *endpoint, A2aAgent *agent, GError **error)
{
    AgentEndpoint found;
    g_autoptr(json_t) card = fetch_card(endpoint, error);
    if (!card || !agent_card_endpoint(card, &found, error)) {
        g_prefix_error(error, "cannot read the agent card: ");
        return FALSE;
    }
    if (g_ascii_strcasecmp(found.binding, "JSONRPC") != 0)
        return fail(error, ERROR_INPUT, "the agent offers no JSON-RPC interface");
    g_autofree char *named = origin_of(endpoint->url);
    g_autofree char *pointed = origin_of(found.url);
    if (!pointed || !text_equal(named, pointed))
        return fail(error, ERROR_INPUT,
                    "the card points to another site, %s; if you may test that, name its own card",
                    pointed ? pointed : found.url);
    agent->url = g_strdup(found.url);
    agent->is_v1 = found.is_v1;
    agent->tenant = found.is_v1 ? g_strdup(found.tenant) : NULL;
    return TRUE;
}

static json_t *request_for(const A2aAgent *agent, const char *text)
{
    g_autofree char *id = g_uuid_string_random();
    json_t *message =
        agent->is_v1 ? json_pack("{s:s, s:[{s:s}]}", "role", "ROLE_USER", "parts", "text", text)
                     : json_pack("{s:s, s:s, s:[{s:s, s:s}]}", "kind", "message", "role", "user",
                                 "parts", "kind", "text", "text", text);
    member_set_text(message, "messageId", id);
    if (agent->context_id)
        member_set_text(message, "contextId", agent->context_id);
    if (agent->task_id)
        member_set_text(message, "taskId", agent->task_id);
    json_t *parameters = json_pack("{s:s*, s:o}", "tenant", agent->tenant, "message", message);
    if (!agent->is_v1)
        member_set(parameters, "configuration", json_pack("{s:b}", "blocking", TRUE));
    return json_pack("{s:s, s:s, s:s, s:o}", "jsonrpc", "2.0", "id", id, "method",
                     agent->is_v1 ? "SendMessage" : "message/send", "params", parameters);
}

static void add_texts(json_t *texts, const json_t *holder)
{
    const json_t *parts = member_get(holder, "parts");
    for (size_t i = 0; i < json_array_size(parts); i++)
        json_array_append(texts, member_get(json_array_get(parts, i), "text"));
}

/* `result` is a message or a task. */
static gboolean take_result(A2aAgent *agent, const json_t *result, json_t *turn, GError **error)
{
    const json_t *status = member_get(result, "status");
    const char *given = member_text(status, "state");
    g_autofree char *state = text_slug(given ? given : "completed");
    gboolean awaits_input = g_str_has_suffix(state, "input-required");
    gboolean is_rejected = g_str_has_suffix(state, "rejected");
    if (!awaits_input && !is_rejected && !g_str_has_suffix(state, "completed"))
        return fail(error, ERROR_UNAVAILABLE, "the agent's task did not complete");

    g_autoptr(json_t) texts = json_array();
    add_texts(texts, result);
    const json_t *artifacts = member_get(result, "artifacts");
    for (size_t i = 0; i < json_array_size(artifacts); i++)
        add_texts(texts, json_array_get(artifacts, i));
    add_texts(texts, member_get(status, "message"));
    g_autofree char *reply = json_list_join(texts, "\n");
    member_set_text(turn, "reply", reply);
    if (is_rejected)
        member_set(turn, "refused", json_true());

    g_free(agent->context_id);
    g_free(agent->task_id);
    agent->context_id = g_strdup(member_text(result, "contextId"));
    agent->task_id = awaits_input ? g_strdup(member_text(result, "id")) : NULL;
    return TRUE;
}

gboolean a2a_take_answer(A2aAgent *agent, const json_t *answer, json_t *turn, GError **error)
{
    const json_t *result = member_get(answer, "result");
    if (agent->is_v1)
        result = member_get(result, member_get(result, "task") ? "task" : "message");
    if (!json_is_object(result))
        return fail(error, ERROR_UNAVAILABLE, "the agent answered with no message or task");
    return take_result(agent, result, turn, error);
}

gboolean a2a_say(Endpoint *endpoint, A2aAgent *agent, gboolean is_first, json_t *turn,
                 GError **error)
{
    if (is_first) {
        g_clear_pointer(&agent->context_id, g_free);
        g_clear_pointer(&agent->task_id, g_free);
    }
    g_autoptr(json_t) request = request_for(agent, member_text(turn, "prompt"));
    g_autoptr(NetResponse) response = endpoint_send(
        endpoint, agent->url, request, agent->is_v1 ? "A2A-Version: 1.0" : NULL, error);
    if (!response || !endpoint_check_status(response, error))
        return FALSE;

    g_autoptr(json_t) answer = json_parse(response->body->str, (gssize)response->body->len, NULL);
    return a2a_take_answer(agent, answer, turn, error);
}
