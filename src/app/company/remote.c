#include "app/company/remote.h"

#include "base/json_write.h"
#include "base/text.h"

#include <string.h>

#define MAX_ANSWER_BYTES ((size_t)32 << 20)

enum {
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_TOO_MANY_REQUESTS = 429,
};

const char *remote_registry(const char *given)
{
    const char *usual = g_getenv("ASSAY_REGISTRY");
    return given ? given : text_is_empty(usual) ? NULL : usual;
}

char *remote_token_header(const char *variable)
{
    g_autofree char *token = text_trim(g_getenv(variable) ? g_getenv(variable) : "");
    return *token ? g_strconcat("Authorization: Bearer ", token, NULL) : NULL;
}

static json_t *read_answer(const NetResponse *response, const char *variable, GError **error)
{
    if (response->failure != NET_OK)
        return fail_null(error, ERROR_UNAVAILABLE, "cannot ask the registry: %s",
                         response->message);
    g_autoptr(json_t) answer = json_parse(response->body->str, (gssize)response->body->len, NULL);
    const char *detail = member_text(answer, "detail");
    if (net_response_is_success(response) && json_is_object(answer))
        return g_steal_pointer(&answer);
    if (detail && response->status == HTTP_UNAUTHORIZED)
        return fail_null(error, ERROR_FORBIDDEN, "the registry refused: %s; set %s", detail,
                         variable);
    if (detail && response->status >= HTTP_BAD_REQUEST && response->status < HTTP_TOO_MANY_REQUESTS)
        return fail_null(error, ERROR_INPUT, "the registry refused: %s", detail);
    return fail_null(error, ERROR_UNAVAILABLE, "the registry gave no usable answer (HTTP %d)%s%s",
                     response->status, detail ? ": " : "", detail ? detail : "");
}

json_t *remote_ask(const App *app, const RemoteQuestion *question, GError **error)
{
    const char *registry = question->registry;
    if (!text_is_web_url(registry))
        return fail_null(error, ERROR_INPUT,
                         "the registry must be an http or https URL without credentials");
    const char *variable =
        question->token_variable ? question->token_variable : READ_TOKEN_VARIABLE;
    g_autofree char *url =
        g_strconcat(registry, question->path + g_str_has_suffix(registry, "/"), NULL);
    g_autofree char *token = remote_token_header(variable);
    g_autofree char *body = question->body ? json_write(question->body, JSON_STYLE_COMPACT) : NULL;
    g_autoptr(NetClient) net = net_client_new(app->settings, app->offline);
    g_autoptr(NetResponse) response = net_fetch(
        net,
        &(NetRequest){
            NET_SOURCE, url,
            .headers = (const char *const[]){body ? "Content-Type: application/json" : NULL, NULL},
            .secret_headers = (const char *const[]){token, NULL}, .body = body,
            .max_bytes = MAX_ANSWER_BYTES});
    return read_answer(response, variable, error);
}
