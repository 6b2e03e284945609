#include "formats/delta.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    LEVEL = 4,
    MEMORY_LEVEL = 6,
    STEP_BYTES = 8192,
};

struct DeltaMaker {
    z_stream stream;
};

DeltaMaker *delta_maker_new(void)
{
    DeltaMaker *maker = g_new0(DeltaMaker, 1);
    if (deflateInit2(&maker->stream, LEVEL, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL, Z_FIXED) != Z_OK)
        g_error("zlib has no memory");
    return maker;
}

void delta_maker_free(DeltaMaker *maker)
{
    if (maker)
        deflateEnd(&maker->stream);
    g_free(maker);
}

GBytes *delta_make(DeltaMaker *maker, const char *base, const char *text, size_t most_bytes)
{
    z_stream *stream = &maker->stream;
    g_autofree Bytef *delta = g_malloc(most_bytes + 1);
    deflateReset(stream);
    deflateSetDictionary(stream, (const Bytef *)base, (uInt)strlen(base));
    stream->next_in = (const Bytef *)text;
    stream->avail_in = (uInt)strlen(text);
    stream->next_out = delta;
    stream->avail_out = (uInt)most_bytes;
    return deflate(stream, Z_FINISH) == Z_STREAM_END
               ? g_bytes_new_take(g_steal_pointer(&delta), stream->total_out)
               : NULL;
}

char *delta_apply(const char *base, GBytes *delta)
{
    z_stream stream = {.next_in = g_bytes_get_data(delta, NULL),
                       .avail_in = (uInt)g_bytes_get_size(delta)};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        g_error("zlib has no memory");
    GString *text = g_string_new(NULL);
    int status = inflateSetDictionary(&stream, (const Bytef *)base, (uInt)strlen(base));
    while (status == Z_OK) {
        g_string_set_size(text, stream.total_out + STEP_BYTES);
        stream.next_out = (Bytef *)text->str + stream.total_out;
        stream.avail_out = STEP_BYTES;
        status = inflate(&stream, Z_SYNC_FLUSH);
    }
    g_string_truncate(text, stream.total_out);
    inflateEnd(&stream);
    return g_string_free(text, status != Z_STREAM_END);
}
