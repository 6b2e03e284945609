#include "web/serving/etag.h"

#include "base/digest.h"

#include <string.h>

enum {
    TAG_DIGITS = 24
};

static Digest digest_of_body(const Reply *reply)
{
    if (!reply->file)
        return digest_bytes(g_bytes_get_data(reply->body, NULL), g_bytes_get_size(reply->body));
    g_autoptr(Hasher) hasher = hasher_new();
    char piece[16 * 1024];
    while (!feof(reply->file) && !ferror(reply->file))
        hasher_add(hasher, piece, fread(piece, 1, sizeof piece, reply->file));
    return hasher_finish(hasher);
}

void etag_add(Reply *reply)
{
    const char *control = member_text(reply->headers, "Cache-Control");
    if (reply->status == 200 && !(control && strstr(control, "no-store")))
        member_set_printf(reply->headers, "ETag", "\"%.*s\"", TAG_DIGITS,
                          digest_of_body(reply).hex);
}

ShortText etag_for_gzip(const char *tag)
{
    ShortText other;
    g_snprintf(other.text, sizeof other.text, "%.*s-gzip\"", (int)strlen(tag) - 1, tag);
    return other;
}

/* A tag holds its quotation marks, so finding it is the weak comparison that RFC 9110 asks for. */
gboolean etag_is_named(const char *tag, const char *header)
{
    return header && *tag && (strcmp(header, "*") == 0 || strstr(header, tag));
}
