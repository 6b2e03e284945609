#include "web/serving/prepared_reply.h"

#include "base/text.h"
#include "web/serving/etag.h"
#include "web/serving/gzip.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LEAST_BYTES_TO_COMPRESS = 512
};

typedef struct {
    const char *name;
    const char *value;
} Header;

/* These three lists are for replies that do not set their own. */
static const Header common_headers[] = {
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    {"Content-Security-Policy",
     "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; media-src 'self'; "
     "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"},
    {0},
};

/* Nothing is cached unchecked, so that hiding an entry takes effect at once. */
static const Header public_read_headers[] = {
    {"Cache-Control", "no-cache"},
    {"Access-Control-Allow-Origin", "*"},
    {"Access-Control-Expose-Headers", "*"},
    {0},
};

static const Header other_headers[] = {{"Cache-Control", "no-store"}, {0}};

static void add_missing(PreparedReply *prepared, const Reply *reply, const Header *headers)
{
    for (; headers->name; headers++)
        if (!member_get(reply->headers, headers->name))
            MHD_add_response_header(prepared->response, headers->name, headers->value);
}

static void release_body(void *body)
{
    g_bytes_unref(body);
}

static size_t length_of(const Reply *reply)
{
    struct stat status;
    if (!reply->file)
        return g_bytes_get_size(reply->body);
    return fstat(fileno(reply->file), &status) == 0 ? (size_t)status.st_size : 0;
}

static void set_body(PreparedReply *prepared, const Reply *reply)
{
    prepared->length = length_of(reply);
    prepared->is_file = reply->file != NULL;
    if (!reply->file) {
        prepared->response = MHD_create_response_from_buffer_with_free_callback_cls(
            prepared->length, (void *)g_bytes_get_data(reply->body, NULL), release_body,
            g_bytes_ref(reply->body));
        return;
    }
    int descriptor = fcntl(fileno(reply->file), F_DUPFD_CLOEXEC, 0);
    if (descriptor >= 0)
        prepared->response = MHD_create_response_from_fd64(prepared->length, descriptor);
}

static gboolean set_compressed_body(PreparedReply *prepared, const Reply *reply)
{
    g_autoptr(FILE) file = reply->file ? gzip_file(reply->file) : NULL;
    g_autoptr(GBytes) body = reply->file ? NULL : gzip_bytes(reply->body);
    if (file || body)
        set_body(prepared, &(Reply){.body = body, .file = file});
    return prepared->response != NULL;
}

static gboolean is_compressible(const Reply *reply)
{
    const char *type = member_text(reply->headers, "Content-Type");
    return type && length_of(reply) >= LEAST_BYTES_TO_COMPRESS &&
           (g_str_has_prefix(type, "text/") || strstr(type, "json") || strstr(type, "xml"));
}

static void add_headers(PreparedReply *prepared, const Reply *reply, gboolean varies_by_coding)
{
    const char *name;
    json_t *value;
    json_object_foreach(reply->headers, name, value) {
        if (!text_equal(name, "ETag") && !text_equal(name, "Vary"))
            MHD_add_response_header(prepared->response, name, json_string_value(value));
    }
    if (*prepared->etag.text)
        MHD_add_response_header(prepared->response, "ETag", prepared->etag.text);

    const char *vary = member_text(reply->headers, "Vary");
    g_autofree char *both = vary ? g_strconcat(vary, ", Accept-Encoding", NULL) : NULL;
    if (varies_by_coding)
        vary = both ? both : "Accept-Encoding";
    if (vary)
        MHD_add_response_header(prepared->response, "Vary", vary);
}

PreparedReply *prepared_reply_new(const Reply *reply, const Route *route, gboolean accepts_gzip)
{
    g_autoptr(PreparedReply) prepared = g_new(PreparedReply, 1);
    *prepared = (PreparedReply){.route = route, .status = reply->status, .references = 1};
    /* The length of a compressed private page would tell an eavesdropper about its secrets. */
    gboolean may_compress = route_is_public_read(route) && is_compressible(reply);
    gboolean is_compressed = may_compress && accepts_gzip && set_compressed_body(prepared, reply);
    if (!is_compressed)
        set_body(prepared, reply);
    if (!prepared->response)
        return NULL;

    const char *tag = member_text(reply->headers, "ETag");
    if (tag && is_compressed)
        prepared->etag = etag_for_gzip(tag);
    else if (tag)
        g_strlcpy(prepared->etag.text, tag, sizeof prepared->etag.text);
    if (is_compressed)
        MHD_add_response_header(prepared->response, "Content-Encoding", "gzip");
    add_headers(prepared, reply, may_compress);
    add_missing(prepared, reply, route_is_public_read(route) ? public_read_headers : other_headers);
    add_missing(prepared, reply, common_headers);
    return g_steal_pointer(&prepared);
}

PreparedReply *prepared_reply_ref(PreparedReply *prepared)
{
    prepared->references++;
    return prepared;
}

void prepared_reply_unref(PreparedReply *prepared)
{
    if (!prepared || --prepared->references > 0)
        return;
    if (prepared->response)
        MHD_destroy_response(prepared->response);
    g_free(prepared);
}
