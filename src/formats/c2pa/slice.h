/* Borrowed bytes, and the big-endian numbers that C2PA's containers use. */
#pragma once

#include <glib.h>
#include <string.h>

typedef struct {
    const guchar *data; /* NULL for none */
    size_t length;
} Slice;

static inline Slice slice_of_bytes(GBytes *bytes)
{
    return (Slice){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}

static inline Slice slice_of_array(const GByteArray *array)
{
    return (Slice){array->data, array->len};
}

/* `count` is at most the length. */
static inline Slice slice_skip(Slice slice, size_t count)
{
    return count ? (Slice){slice.data + count, slice.length - count} : slice;
}

static inline gboolean slice_has_at(Slice slice, size_t offset, const void *bytes, size_t length)
{
    return slice.data && slice.length >= offset + length &&
           memcmp(slice.data + offset, bytes, length) == 0;
}

static inline gboolean slice_equal(Slice a, Slice b)
{
    return b.data && a.length == b.length && slice_has_at(a, 0, b.data, b.length);
}

static inline size_t big_endian_read(const guchar *bytes, int width)
{
    size_t value = 0;
    for (int i = 0; i < width; i++)
        value = value << 8 | bytes[i];
    return value;
}

static inline void bytes_append(GByteArray *out, const void *bytes, size_t length)
{
    g_byte_array_append(out, bytes, (guint)length);
}

static inline void big_endian_append(GByteArray *out, size_t value, int width)
{
    while (width-- > 0)
        bytes_append(out, &(guchar){(guchar)(value >> 8 * width)}, 1);
}
