#include "net/response.h"

#include "base/message.h"
#include "base/text.h"

#include <string.h>

/* Trails are kept for ever, and a stranger chooses where a redirect leads. */
#define MAX_TRAIL_URL_CHARACTERS 400

static void hop_clear(gpointer hop)
{
    g_free(((NetHop *)hop)->url);
}

NetResponse *net_response_new(void)
{
    NetResponse *response = g_atomic_rc_box_new0(NetResponse);
    response->headers = g_ptr_array_new_with_free_func(g_free);
    response->body = g_string_new(NULL);
    response->hops = g_array_new(FALSE, TRUE, sizeof(NetHop));
    g_array_set_clear_func(response->hops, hop_clear);
    return response;
}

NetResponse *net_response_ref(NetResponse *response)
{
    return g_atomic_rc_box_acquire(response);
}

static void response_clear(gpointer data)
{
    NetResponse *response = data;
    json_decref(response->reason);
    g_ptr_array_unref(response->headers);
    g_string_free(response->body, TRUE);
    g_array_unref(response->hops);
}

void net_response_unref(NetResponse *response)
{
    g_atomic_rc_box_release_full(response, response_clear);
}

void net_response_set_failure(NetResponse *response, NetFailure failure, json_t *reason)
{
    json_decref(response->reason);
    response->failure = failure;
    response->reason = reason;
    response->message = message_text(reason);
}

gboolean net_response_is_success(const NetResponse *response)
{
    return response->failure == NET_OK && response->status / 100 == 2;
}

static const char *value_if_named(const char *header, const char *name)
{
    size_t length = strlen(name);
    return g_ascii_strncasecmp(header, name, length) == 0 && header[length] == ':'
               ? header + length + strlen(": ")
               : NULL;
}

void net_response_add_header(NetResponse *response, const char *line, size_t length)
{
    const char *colon = memchr(line, ':', length);
    if (!colon || g_ascii_isspace(*line) || memchr(line, '\0', length))
        return;
    const char *value = colon + 1, *end = line + length;
    while (value < end && g_ascii_isspace(*value))
        value++;
    while (end > value && g_ascii_isspace(end[-1]))
        end--;
    GString *header = g_string_sized_new(length + 1);
    g_string_ascii_down(g_string_append_len(header, line, colon - line));
    g_string_append_len(g_string_append(header, ": "), value, end - value);
    char *text = g_string_free(header, FALSE);
    if (!g_utf8_validate(text, -1, NULL)) {
        g_autofree char *invalid = text;
        text = g_utf8_make_valid(invalid, -1);
    }
    g_ptr_array_add(response->headers, text);
}

const char *net_response_header(const NetResponse *response, const char *name)
{
    const char *value = NULL;
    for (guint i = 0; !value && i < response->headers->len; i++)
        value = value_if_named(response->headers->pdata[i], name);
    return value;
}

char *net_response_header_list(const NetResponse *response, const char *name)
{
    GString *list = NULL;
    for (guint i = 0; i < response->headers->len; i++) {
        const char *value = value_if_named(response->headers->pdata[i], name);
        if (value)
            list = list ? g_string_append(g_string_append(list, ", "), value) : g_string_new(value);
    }
    return list ? g_string_free(list, FALSE) : NULL;
}

json_t *net_response_trail(const NetResponse *response)
{
    json_t *trail = json_array();
    for (guint i = 0; i < response->hops->len; i++) {
        const NetHop *hop = &g_array_index(response->hops, NetHop, i);
        json_t *step = json_object();
        g_autofree char *url = text_shorten(hop->url, MAX_TRAIL_URL_CHARACTERS);
        member_set_text(step, "url", url);
        member_set_text(step, "address", *hop->address ? hop->address : NULL);
        member_set(step, "status", hop->status ? json_integer(hop->status) : NULL);
        member_set(step, "ms", json_integer(hop->milliseconds));
        json_array_append_new(trail, step);
    }
    return trail;
}

const char *net_failure_name(NetFailure failure)
{
    static const char *const names[] = {
        [NET_OK] = "ok",
        [NET_OFFLINE] = "offline",
        [NET_LOCAL_FAULT] = "local_fault",
        [NET_BAD_URL] = "bad_url",
        [NET_GUARDED] = "guarded",
        [NET_NO_SUCH_HOST] = "no_such_host",
        [NET_DNS_FAILED] = "dns_failed",
        [NET_CONNECT] = "connect",
        [NET_TLS] = "tls",
        [NET_TIMEOUT] = "timeout",
        [NET_TOO_LARGE] = "too_large",
        [NET_CUT_OFF] = "cut_off",
        [NET_TOO_MANY_REDIRECTS] = "too_many_redirects",
        [NET_BAD_REDIRECT] = "bad_redirect",
    };
    return names[failure];
}

gboolean net_failure_is_ours(NetFailure failure)
{
    return failure == NET_OFFLINE || failure == NET_LOCAL_FAULT;
}
