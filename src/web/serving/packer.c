#include "web/serving/packer.h"

#include <string.h>
#include <zstd.h>

#define LEVEL 1

/* Each header's name and value with their NULs, one more NUL, and the body. */
static GString *flatten(const Reply *reply)
{
    gsize length;
    const char *body = g_bytes_get_data(reply->body, &length);
    GString *flat = g_string_sized_new(length + 256);
    const char *name;
    json_t *value;
    json_object_foreach(reply->headers, name, value) {
        g_string_append_printf(flat, "%s%c%s%c", name, 0, json_string_value(value), 0);
    }
    return g_string_append_len(g_string_append_c(flat, 0), body, (gssize)length);
}

/* Takes `flat`. */
static Reply *unflatten(char *flat, size_t length)
{
    Reply *reply = g_new(Reply, 1);
    *reply = (Reply){200, json_object()};
    const char *name = flat;
    while (*name) {
        const char *value = name + strlen(name) + 1;
        json_object_set_new_nocheck(reply->headers, name, json_string_nocheck(value));
        name = value + strlen(value) + 1;
    }
    const char *body = name + 1;
    reply->body = g_bytes_new_with_free_func(body, length - (size_t)(body - flat), g_free, flat);
    return reply;
}

GBytes *reply_pack(const Reply *reply)
{
    g_autoptr(GString) flat = flatten(reply);
    size_t room = ZSTD_compressBound(flat->len);
    void *packed = g_malloc(room);
    size_t length = ZSTD_compress(packed, room, flat->str, flat->len, LEVEL);
    if (ZSTD_isError(length))
        g_error("cannot pack a reply: %s", ZSTD_getErrorName(length));
    return g_bytes_new_take(packed, length);
}

Reply *reply_unpack(const void *packed, size_t length)
{
    size_t room = (size_t)ZSTD_getFrameContentSize(packed, length);
    char *flat = g_malloc(room);
    size_t made = ZSTD_decompress(flat, room, packed, length);
    if (ZSTD_isError(made))
        g_error("cannot unpack a reply: %s", ZSTD_getErrorName(made));
    return unflatten(flat, made);
}
