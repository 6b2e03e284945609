#include "formats/chat.h"

#include "base/json_write.h"
#include "base/text.h"

#include <string.h>

#define COMPLETIONS_PATH "/chat/completions"
#define MAX_ERROR_NAME 64
#define MAX_OBJECT_ATTEMPTS 16

char *chat_url(const char *base)
{
    /* Some hosts take the API's version as a query, which has to stay last. */
    const char *query = base + strcspn(base, "?");
    g_autoptr(GString) url = g_string_new_len(base, query - base);
    while (g_str_has_suffix(url->str, "/"))
        g_string_truncate(url, url->len - 1);
    const char *path = g_str_has_suffix(url->str, COMPLETIONS_PATH) ? "" : COMPLETIONS_PATH;
    return g_strconcat(url->str, path, query, NULL);
}

json_t *chat_request_new(const char *model)
{
    return json_pack("{s:o, s:[]}", "model", json_text(model), "messages");
}

static json_t *add_message(json_t *request, const char *role, const char *content)
{
    json_t *message = json_pack("{s:s, s:o}", "role", role, "content", json_text(content));
    json_array_append_new(member_get(request, "messages"), message);
    return message;
}

void chat_add_message(json_t *request, const char *role, const char *content)
{
    add_message(request, role, content);
}

/* Lists are made on first use, since servers refuse empty ones. */
static void append_to(json_t *object, const char *key, json_t *item)
{
    if (!member_get(object, key))
        member_set(object, key, json_array());
    json_array_append_new(member_get(object, key), item);
}

void chat_add_tool(json_t *request, const char *name, const char *description, const json_t *schema)
{
    json_t *parameters = json_is_object(schema)
                             ? json_deep_copy(schema)
                             : json_pack("{s:s, s:{}}", "type", "object", "properties");
    append_to(request, "tools",
              json_pack("{s:s, s:{s:o, s:o, s:o}}", "type", "function", "function", "name",
                        json_text(name), "description", json_text(description ? description : ""),
                        "parameters", parameters));
}

void chat_add_reply(json_t *request, const ChatReply *reply)
{
    const char *said = reply->content ? reply->content : reply->refusal;
    json_t *message = add_message(request, "assistant", said || reply->tool_calls->len ? said : "");
    for (guint i = 0; i < reply->tool_calls->len; i++) {
        const ChatToolCall *call = reply->tool_calls->pdata[i];
        g_autofree char *arguments =
            call->arguments ? json_write(call->arguments, JSON_STYLE_COMPACT) : g_strdup("{}");
        append_to(message, "tool_calls",
                  json_pack("{s:s, s:s, s:{s:s, s:s}}", "id", call->id, "type", "function",
                            "function", "name", call->name, "arguments", arguments));
    }
}

void chat_add_tool_result(json_t *request, const ChatToolCall *call, const char *result)
{
    member_set_text(add_message(request, "tool", result ? result : ""), "tool_call_id", call->id);
}

static void tool_call_free(gpointer data)
{
    ChatToolCall *call = data;
    g_free(call->id);
    g_free(call->name);
    json_decref(call->arguments);
    g_free(call);
}

void chat_reply_free(ChatReply *reply)
{
    if (!reply)
        return;
    g_free(reply->model);
    g_free(reply->content);
    g_free(reply->refusal);
    g_free(reply->finish_reason);
    g_ptr_array_unref(reply->tool_calls);
    g_free(reply);
}

/* The standard sends JSON inside a string; some local servers send the object itself. */
static json_t *read_arguments(const json_t *function)
{
    json_t *given = member_get(function, "arguments");
    if (!given || text_equal(json_string_value(given), ""))
        return json_object();
    g_autoptr(json_t) arguments =
        json_is_string(given) ? json_parse(json_string_value(given), -1, NULL) : json_incref(given);
    return json_is_object(arguments) ? g_steal_pointer(&arguments) : NULL;
}

static GPtrArray *read_tool_calls(const json_t *listed)
{
    GPtrArray *calls = g_ptr_array_new_with_free_func(tool_call_free);
    for (size_t i = 0; i < json_array_size(listed); i++) {
        const char *id = member_text(json_array_get(listed, i), "id");
        const json_t *function = member_get(json_array_get(listed, i), "function");
        const char *name = member_text(function, "name");
        ChatToolCall *call = g_new0(ChatToolCall, 1);
        call->id = text_is_empty(id) ? g_strdup_printf("call_%zu", i) : g_strdup(id);
        call->name = g_strdup(name ? name : "");
        call->arguments = read_arguments(function);
        g_ptr_array_add(calls, call);
    }
    return calls;
}

/* A string, or a list of parts of which only the text is kept. */
static char *read_content(const json_t *content)
{
    if (!json_is_array(content))
        return g_strdup(json_string_value(content));
    GString *joined = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(content); i++) {
        const char *text = member_text(json_array_get(content, i), "text");
        g_string_append(joined, text ? text : "");
    }
    return g_string_free(joined, FALSE);
}

static gint64 read_tokens(const json_t *document, const char *key)
{
    gint64 count = member_integer(member_get(document, "usage"), key, CHAT_TOKENS_UNKNOWN);
    return count < 0 ? CHAT_TOKENS_UNKNOWN : count;
}

/* The error's code or type, if it looks like a name. Its message may repeat the key. */
static const char *error_name(const json_t *problem, const char *key)
{
    const char *name = member_text(problem, key);
    if (text_is_empty(name) || strlen(name) > MAX_ERROR_NAME)
        return NULL;
    return name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z "_")] ? NULL : name;
}

static void set_failure(long status, const json_t *problem, GError **error)
{
    const char *code = error_name(problem, "code");
    const char *type = error_name(problem, "type");
    const char *name = code ? code : type;
    ErrorCode kind = ERROR_UNAVAILABLE;
    if (status == 401 || status == 402 || status == 403 || text_equal(code, "insufficient_quota") ||
        text_equal(type, "insufficient_quota"))
        kind = ERROR_FORBIDDEN;
    else if (status == 429)
        kind = ERROR_LIMITED;
    else if (status == 404)
        kind = ERROR_NOT_FOUND;
    else if (status >= 400 && status < 500 && status != 408)
        kind = ERROR_INPUT;
    g_set_error(error, ASSAY_ERROR, (int)kind, "the chat endpoint answered HTTP %ld (%s)", status,
                name ? name : "no chat completion");
}

ChatReply *chat_reply_parse(long status, const char *body, size_t length, GError **error)
{
    g_autoptr(json_t) document = body ? json_parse(body, (gssize)length, NULL) : NULL;
    const json_t *choice = json_array_get(member_get(document, "choices"), 0);
    const json_t *message = member_get(choice, "message");
    if (status / 100 != 2 || !json_is_object(message)) {
        set_failure(status, member_get(document, "error"), error);
        return NULL;
    }

    ChatReply *reply = g_new0(ChatReply, 1);
    reply->model = g_strdup(member_text(document, "model"));
    reply->content = read_content(member_get(message, "content"));
    reply->refusal = g_strdup(member_text(message, "refusal"));
    reply->finish_reason = g_strdup(member_text(choice, "finish_reason"));
    reply->tool_calls = read_tool_calls(member_get(message, "tool_calls"));
    reply->prompt_tokens = read_tokens(document, "prompt_tokens");
    reply->completion_tokens = read_tokens(document, "completion_tokens");
    return reply;
}

json_t *chat_reply_object(const ChatReply *reply)
{
    if (!reply->content)
        return NULL;
    const char *after_thinking = g_strrstr(reply->content, "</think>");
    const char *start = strchr(after_thinking ? after_thinking : reply->content, '{');
    for (int attempt = 0; start && attempt < MAX_OBJECT_ATTEMPTS; attempt++) {
        json_t *object = json_loads(start, JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, NULL);
        if (object)
            return object;
        start = strchr(start + 1, '{');
    }
    return NULL;
}
