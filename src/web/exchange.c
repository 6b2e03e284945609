#include "web/exchange.h"

#include "base/text.h"
#include "web/listener.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

/* For every reply that does not set its own. Nothing is cached unchecked, so that hiding an entry
 * takes effect at once. */
static const char *const default_headers[][2] = {
    {"Cache-Control", "no-cache"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    {"Content-Security-Policy",
     "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; media-src 'self'; "
     "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"},
};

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

Exchange *exchange_new(struct MHD_Connection *connection, const char *method, const char *path)
{
    Exchange *exchange = g_new0(Exchange, 1);
    exchange->connection = connection;
    exchange->body = g_byte_array_new();
    exchange->client = peer_address(
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr);
    exchange->request = (Request){.method = method,
                                  .path = path,
                                  .query = json_object(),
                                  .headers = json_object(),
                                  .client = exchange->client};
    MHD_get_connection_values(connection, MHD_HEADER_KIND, add_header, exchange->request.headers);
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_query,
                              exchange->request.query);
    return exchange;
}

void exchange_free(Exchange *exchange)
{
    if (!exchange)
        return;
    reply_free(exchange->reply);
    json_decref(exchange->request.query);
    json_decref(exchange->request.headers);
    g_byte_array_unref(exchange->body);
    g_free(exchange->client);
    g_free(exchange);
}

gboolean exchange_announces_too_much(const Exchange *exchange)
{
    const char *length = request_header(&exchange->request, "content-length");
    return length && g_ascii_strtoull(length, NULL, 10) > MAX_BODY_BYTES;
}

void exchange_refuse_body(Exchange *exchange)
{
    g_autofree char *detail = g_strdup_printf("the body is larger than the limit of %s bytes",
                                              text_count(MAX_BODY_BYTES).text);
    if (!exchange->reply)
        exchange->reply = reply_problem(MHD_HTTP_CONTENT_TOO_LARGE, detail);
}

void exchange_add_body(Exchange *exchange, const char *bytes, size_t length)
{
    if (exchange->reply || exchange->body->len + length > MAX_BODY_BYTES)
        exchange_refuse_body(exchange);
    else
        g_byte_array_append(exchange->body, (const guint8 *)bytes, (guint)length);
}

void exchange_answer(Exchange *exchange, App *app)
{
    g_autoptr(GBytes) body = g_bytes_new_static(exchange->body->data, exchange->body->len);
    Request request = exchange->request;
    request.app = app;
    request.body = exchange->body->len > 0 ? body : NULL;
    exchange->reply = route_answer(&request);

    /* Public data is for any site's scripts to read, a static export's among them. */
    const char *type = member_text(exchange->reply->headers, "Content-Type");
    if (text_equal(request.method, "GET") && type && strstr(type, "json"))
        reply_set_header(exchange->reply, "Access-Control-Allow-Origin", "*");
}

static void release_body(void *body)
{
    g_bytes_unref(body);
}

static struct MHD_Response *response_with_body(const Reply *reply)
{
    struct stat status;
    if (reply->file && fstat(fileno(reply->file), &status) == 0)
        return MHD_create_response_from_fd64((uint64_t)status.st_size,
                                             fcntl(fileno(reply->file), F_DUPFD_CLOEXEC, 0));
    if (!reply->body)
        return NULL;
    gsize length;
    const void *bytes = g_bytes_get_data(reply->body, &length);
    return MHD_create_response_from_buffer_with_free_callback_cls(
        length, (void *)bytes, release_body, g_bytes_ref(reply->body));
}

enum MHD_Result exchange_send(Exchange *exchange)
{
    Reply *reply = exchange->reply;
    struct MHD_Response *response = response_with_body(reply);
    if (!response)
        return MHD_NO;
    for (size_t i = 0; i < G_N_ELEMENTS(default_headers); i++)
        if (!member_get(reply->headers, default_headers[i][0]))
            MHD_add_response_header(response, default_headers[i][0], default_headers[i][1]);
    const char *name;
    json_t *value;
    json_object_foreach(reply->headers, name, value) {
        MHD_add_response_header(response, name, json_string_value(value));
    }
    enum MHD_Result queued = MHD_queue_response(exchange->connection, reply->status, response);
    MHD_destroy_response(response);
    return queued;
}
