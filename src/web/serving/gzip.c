#include "web/serving/gzip.h"

#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    LEVEL = 4,
    GZIP_WRAPPER = 16,
    PIECE_BYTES = 16 * 1024,
};

static gboolean names_coding(const char *item, const char *coding)
{
    size_t length = strcspn(item, ";, \t");
    return length == strlen(coding) && g_ascii_strncasecmp(item, coding, length) == 0;
}

gboolean gzip_is_accepted(const char *header)
{
    gboolean takes_any = FALSE;
    for (const char *at = header; at && *at; at += strcspn(at, ",")) {
        at += strspn(at, ", \t");
        const char *equals = at + strcspn(at, "=,");
        gboolean is_wanted = *equals != '=' || g_ascii_strtod(equals + 1, NULL) > 0;
        if (names_coding(at, "gzip") || names_coding(at, "x-gzip"))
            return is_wanted;
        takes_any |= is_wanted && names_coding(at, "*");
    }
    return takes_any;
}

/* Setting up costs more than compressing a small body, unless the tables are sized to it. */
static void begin(z_stream *stream, size_t length)
{
    int window_bits = (int)CLAMP(g_bit_storage(length), 9, MAX_WBITS);
    *stream = (z_stream){0};
    if (deflateInit2(stream, LEVEL, Z_DEFLATED, window_bits + GZIP_WRAPPER, window_bits - 7,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        g_error("zlib has no memory");
}

GBytes *gzip_bytes(GBytes *plain)
{
    gsize length;
    const guchar *bytes = g_bytes_get_data(plain, &length);
    z_stream stream;
    begin(&stream, length);
    uLong room = deflateBound(&stream, length);
    guchar *packed = g_malloc(room);
    stream.next_in = bytes;
    stream.avail_in = (uInt)length;
    stream.next_out = packed;
    stream.avail_out = (uInt)room;
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return g_bytes_new_take(g_realloc(packed, stream.total_out), stream.total_out);
}

FILE *gzip_file(FILE *plain)
{
    g_autoptr(FILE) packed = file_scratch(NULL);
    if (!packed || fseek(plain, 0, SEEK_SET) != 0)
        return NULL;
    z_stream stream;
    begin(&stream, G_MAXSIZE);
    guchar in[PIECE_BYTES];
    guchar out[PIECE_BYTES];
    for (gboolean is_last = FALSE; !is_last;) {
        stream.next_in = in;
        stream.avail_in = (uInt)fread(in, 1, sizeof in, plain);
        is_last = stream.avail_in < sizeof in;
        do {
            stream.next_out = out;
            stream.avail_out = sizeof out;
            deflate(&stream, is_last ? Z_FINISH : Z_NO_FLUSH);
            fwrite(out, 1, sizeof out - stream.avail_out, packed);
        } while (stream.avail_out == 0);
    }
    deflateEnd(&stream);
    return ferror(plain) || fflush(packed) != 0 || ferror(packed) ? NULL : g_steal_pointer(&packed);
}
