#include "collect/reviews/endpoint.h"

#include "base/json_write.h"

enum {
    HTTP_TOO_MANY_REQUESTS = 429
};

static gboolean wait_for_retry(const Endpoint *endpoint, const NetResponse *response)
{
    const char *after = net_response_header(response, "Retry-After");
    guint64 seconds = 1;
    if (endpoint->fruitless_retries >= MAX_FRUITLESS_RETRIES ||
        (after &&
         !g_ascii_string_to_unsigned(after, 10, 0, MAX_RETRY_WAIT_SECONDS, &seconds, NULL)))
        return FALSE;
    g_usleep(seconds * G_USEC_PER_SEC);
    return TRUE;
}

NetResponse *endpoint_send(Endpoint *endpoint, const char *url, const json_t *body,
                           const char *extra_header, GError **error)
{
    g_autofree char *text = body ? json_write(body, JSON_STYLE_COMPACT) : NULL;
    const char *headers[] = {"Content-Type: application/json", extra_header, NULL};
    NetRequest request = {.policy = NET_SOURCE,
                          .url = url,
                          .headers = headers + !body,
                          .secret_headers = endpoint->headers,
                          .body = text,
                          .timeout_seconds = endpoint->timeout_seconds,
                          .no_redirects = body != NULL};
    g_autoptr(NetResponse) response = net_fetch(endpoint->net, &request);
    if (response->status == HTTP_TOO_MANY_REQUESTS && wait_for_retry(endpoint, response)) {
        net_response_unref(response);
        response = net_fetch(endpoint->net, &request);
        endpoint->fruitless_retries++;
    }
    if (net_response_is_success(response))
        endpoint->fruitless_retries = 0;

    NetFailure failure = response->failure;
    if (failure == NET_OK)
        return g_steal_pointer(&response);
    gboolean is_hopeless =
        failure == NET_OFFLINE || failure == NET_BAD_URL || failure == NET_GUARDED;
    return fail_null(error, is_hopeless ? ERROR_CONFLICT : ERROR_UNAVAILABLE, "%s",
                     response->message);
}

gboolean endpoint_check_status(const NetResponse *response, GError **error)
{
    return net_response_is_success(response) ||
           fail(error,
                response->status == HTTP_TOO_MANY_REQUESTS ? ERROR_LIMITED : ERROR_UNAVAILABLE,
                "it answered HTTP %d", response->status);
}

ChatReply *endpoint_chat(Endpoint *endpoint, const json_t *request, GError **error)
{
    g_autofree char *url = chat_url(endpoint->url);
    g_autoptr(NetResponse) response = endpoint_send(endpoint, url, request, NULL, error);
    return response
               ? chat_reply_parse(response->status, response->body->str, response->body->len, error)
               : NULL;
}

char *tool_result_text(const json_t *result)
{
    const json_t *content = member_get(result, "content");
    g_autoptr(json_t) texts = json_array();
    for (size_t i = 0; i < json_array_size(content); i++) {
        const json_t *part = json_array_get(content, i);
        const json_t *resource = member_get(part, "resource");
        json_array_append(texts, member_get(resource ? resource : part, "text"));
    }
    const json_t *structured = member_get(result, "structuredContent");
    return json_array_size(texts) == 0 && structured ? json_write(structured, JSON_STYLE_COMPACT)
                                                     : json_list_join(texts, "\n");
}
