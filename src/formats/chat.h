/* Requests to, and replies from, an OpenAI-compatible chat endpoint. Nothing here sends them. */
#pragma once

#include "base/json.h"

/* BASE/chat/completions, whether or not `base` already ends so. The caller frees. */
char *chat_url(const char *base);

/* A request with no messages yet. Further members, such as "temperature", can be set on it
 * directly; json_write makes the body. The caller unrefs. */
json_t *chat_request_new(const char *model);

/* `role` is "system", "user" or "assistant". */
void chat_add_message(json_t *request, const char *role, const char *content);

/* Offers a tool. `schema` is the JSON Schema of its arguments; it and `description` may be NULL. */
void chat_add_tool(json_t *request, const char *name, const char *description,
                   const json_t *schema);

typedef struct {
    char *id;
    char *name;
    json_t *arguments; /* an object, or NULL when the model wrote something else */
} ChatToolCall;

#define CHAT_TOKENS_UNKNOWN ((gint64)(-1))

typedef struct {
    char *model;           /* NULL when the server does not say */
    char *content;         /* NULL when there is a refusal or tool calls instead */
    char *refusal;         /* NULL when there is none */
    char *finish_reason;   /* "stop", "length", "tool_calls", "content_filter" or NULL */
    GPtrArray *tool_calls; /* of ChatToolCall; never NULL */
    gint64 prompt_tokens, completion_tokens; /* or CHAT_TOKENS_UNKNOWN */
} ChatReply;

void chat_reply_free(ChatReply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChatReply, chat_reply_free)

/* Reads the answer to a request. The error's code says what to do next:
 *   ERROR_LIMITED      wait and try again
 *   ERROR_UNAVAILABLE  the server failed, or did not answer with a chat completion
 *   ERROR_FORBIDDEN    the key was refused or its quota is spent, so other requests will fail too
 *   ERROR_NOT_FOUND    no such endpoint or model
 *   ERROR_INPUT        this request was refused
 * The message gives the status and the error's type or code, never free text from the body. */
MUST_CHECK ChatReply *chat_reply_parse(long status, const char *body, size_t length,
                                       GError **error);

/* To carry a conversation on: the reply, then the result of each of its tool calls. */
void chat_add_reply(json_t *request, const ChatReply *reply);
void chat_add_tool_result(json_t *request, const ChatToolCall *call, const char *result);

/* The JSON object in the content, also when the model wrapped it in prose, a code fence or a
 * <think> block. NULL when there is none. The caller unrefs. */
json_t *chat_reply_object(const ChatReply *reply);
