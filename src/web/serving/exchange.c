#include "web/serving/exchange.h"

#include "base/text.h"
#include "web/language.h"
#include "web/serving/client_address.h"
#include "web/serving/etag.h"
#include "web/serving/gzip.h"

#include <string.h>

enum {
    /* Up to these, the limit on connections is bound enough. */
    UNCOUNTED_BODY_BYTES = 8 * 1024,
    UNCOUNTED_REPLY_BYTES = 128 * 1024,
    DISK_CHEAPER_THAN_MEMORY = 32,
    BUSY_WAIT_SECONDS = 5,
};

#define TOO_MUCH_HELD "too many large transfers are under way"

/* The few that are needed even when the cache has the reply. */
typedef struct {
    const char *accept_encoding;
    const char *accept_language;
    const char *content_length;
    const char *cookie;
    const char *if_none_match;
} EarlyHeaders;

Exchange *exchange_new(struct MHD_Connection *http, Connection *connection, const char *target)
{
    size_t size = strlen(target) + 1;
    Exchange *exchange = g_malloc(sizeof *exchange + size);
    *exchange = (Exchange){http, connection};
    memcpy(exchange->target, target, size);
    connection_enter(connection, PHASE_RECEIVING, 0);
    return exchange;
}

void exchange_free(Exchange *exchange)
{
    if (!exchange)
        return;
    connection_let_go(exchange->connection);
    connection_enter(exchange->connection, PHASE_IDLE, 0);
    prepared_reply_unref(exchange->prepared);
    if (exchange->body)
        g_byte_array_unref(exchange->body);
    g_free(exchange);
}

void exchange_refuse(Exchange *exchange, unsigned status, const char *detail, gint64 wait_seconds)
{
    g_autoptr(Reply) reply = reply_problem(status, detail);
    if (wait_seconds > 0)
        member_set_printf(reply->headers, "Retry-After", "%" G_GINT64_FORMAT, wait_seconds);
    prepared_reply_unref(exchange->prepared);
    exchange->prepared = prepared_reply_new(reply, exchange->route, FALSE);
}

static void refuse_large_body(Exchange *exchange)
{
    g_autofree char *detail = g_strdup_printf("the body is larger than the limit of %s bytes",
                                              text_count(MAX_BODY_BYTES).text);
    exchange_refuse(exchange, MHD_HTTP_CONTENT_TOO_LARGE, detail, 0);
}

static enum MHD_Result note_early_header(void *data, G_GNUC_UNUSED enum MHD_ValueKind kind,
                                         const char *name, const char *value)
{
    EarlyHeaders *headers = data;
    if (g_ascii_strcasecmp(name, "accept-encoding") == 0)
        headers->accept_encoding = value;
    else if (g_ascii_strcasecmp(name, "accept-language") == 0)
        headers->accept_language = value;
    else if (g_ascii_strcasecmp(name, "content-length") == 0)
        headers->content_length = value;
    else if (g_ascii_strcasecmp(name, "cookie") == 0)
        headers->cookie = value;
    else if (g_ascii_strcasecmp(name, "if-none-match") == 0)
        headers->if_none_match = value;
    return MHD_YES;
}

void exchange_read_headers(Exchange *exchange, const char *method, const char *path)
{
    EarlyHeaders headers = {0};
    MHD_get_connection_values(exchange->http, MHD_HEADER_KIND, note_early_header, &headers);
    exchange->method = method;
    exchange->path = path;
    exchange->if_none_match = headers.if_none_match;
    exchange->accepts_gzip = gzip_is_accepted(headers.accept_encoding);
    /* A choice in the query is part of the target already. */
    exchange->locale = language_choose(NULL, headers.cookie, headers.accept_language);
    if (headers.content_length &&
        g_ascii_strtoull(headers.content_length, NULL, 10) > MAX_BODY_BYTES)
        refuse_large_body(exchange);
}

void exchange_add_body(Exchange *exchange, const char *bytes, size_t length)
{
    if (exchange->prepared)
        return;
    if (!exchange->body)
        exchange->body = g_byte_array_new();
    size_t total = exchange->body->len + length;
    if (total > MAX_BODY_BYTES)
        refuse_large_body(exchange);
    else if (total > UNCOUNTED_BODY_BYTES && !connection_hold(exchange->connection, length))
        exchange_refuse(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, TOO_MUCH_HELD, BUSY_WAIT_SECONDS);
    else
        g_byte_array_append(exchange->body, (const guint8 *)bytes, (guint)length);
}

gboolean exchange_is_read(const Exchange *exchange)
{
    return text_equal(exchange->method, "GET") || text_equal(exchange->method, "HEAD");
}

/* A proxy may add a line of its own instead of extending the client's. */
static enum MHD_Result add_hops(void *hops, G_GNUC_UNUSED enum MHD_ValueKind kind, const char *name,
                                const char *value)
{
    if (g_ascii_strcasecmp(name, "x-forwarded-for") == 0)
        g_string_append_printf(hops, ",%s", value);
    return MHD_YES;
}

Address exchange_find_client(const Exchange *exchange, const GArray *proxies)
{
    Address peer = address_of_socket(
        MHD_get_connection_info(exchange->http, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr);
    g_autoptr(GString) hops = g_string_new(NULL);
    MHD_get_connection_values(exchange->http, MHD_HEADER_KIND, add_hops, hops);
    return proxies_find_client(proxies, peer, hops->str);
}

static enum MHD_Result add_header(void *headers, G_GNUC_UNUSED enum MHD_ValueKind kind,
                                  const char *name, const char *value)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    member_set_text(headers, lower, value);
    return MHD_YES;
}

static enum MHD_Result add_query(void *query, G_GNUC_UNUSED enum MHD_ValueKind kind,
                                 const char *name, const char *value)
{
    g_autofree char *decoded = value ? g_uri_unescape_string(value, NULL) : NULL;
    member_set_text(query, name, decoded ? decoded : value);
    return MHD_YES;
}

Reply *exchange_ask(const Exchange *exchange, Answerer answer, App *app, AnswerInputs *inputs)
{
    g_autoptr(json_t) headers = json_object();
    g_autoptr(json_t) query = json_object();
    MHD_get_connection_values(exchange->http, MHD_HEADER_KIND, add_header, headers);
    MHD_get_connection_values(exchange->http, MHD_GET_ARGUMENT_KIND, add_query, query);
    g_autoptr(GBytes) body =
        exchange->body ? g_bytes_new_static(exchange->body->data, exchange->body->len) : NULL;
    ShortText client = address_text(&exchange->client);
    return answer(&(Request){app, exchange->method, exchange->path, query, headers, body,
                             client.text, .inputs = inputs});
}

static gboolean may_hold_reply(Exchange *exchange)
{
    const PreparedReply *prepared = exchange->prepared;
    size_t bytes = prepared->length / (prepared->is_file ? DISK_CHEAPER_THAN_MEMORY : 1);
    /* What has been done must be reported, however large the report. */
    return prepared->length <= UNCOUNTED_REPLY_BYTES || !text_equal(exchange->method, "GET") ||
           connection_hold(exchange->connection, bytes);
}

enum MHD_Result exchange_send(Exchange *exchange)
{
    if (!exchange->prepared)
        return MHD_NO;
    gboolean is_unchanged = etag_is_named(exchange->prepared->etag.text, exchange->if_none_match);
    if (!is_unchanged && !may_hold_reply(exchange))
        exchange_refuse(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, TOO_MUCH_HELD, BUSY_WAIT_SECONDS);
    const PreparedReply *prepared = exchange->prepared;
    if (!prepared || !connection_enter(exchange->connection, PHASE_SENDING, prepared->length))
        return MHD_NO;
    return MHD_queue_response(exchange->http,
                              is_unchanged ? MHD_HTTP_NOT_MODIFIED : prepared->status,
                              prepared->response);
}
