#include "formats/c2pa/cbor_value.h"

#define MAX_ITEMS 2000
#define LONGEST_HEAD 9

static void note_count(void *largest, size_t count)
{
    *(size_t *)largest = MAX(*(size_t *)largest, count);
}

/* libcbor allocates whatever size an array declares, and frees nested items by recursion. */
static gboolean has_sane_size(Slice bytes)
{
    struct cbor_callbacks callbacks = cbor_empty_callbacks;
    callbacks.array_start = callbacks.map_start = note_count;
    size_t largest = 0;
    for (int items = 0; bytes.length > 0; items++) {
        struct cbor_decoder_result step =
            cbor_stream_decode(bytes.data, bytes.length, &callbacks, &largest);
        if (step.status != CBOR_DECODER_FINISHED || items == MAX_ITEMS || largest > MAX_ITEMS)
            return FALSE;
        bytes = slice_skip(bytes, step.read);
    }
    return TRUE;
}

Cbor *cbor_value_parse(Slice bytes)
{
    if (bytes.length == 0 || !has_sane_size(bytes))
        return NULL;
    struct cbor_load_result result;
    g_autoptr(Cbor) value = cbor_load(bytes.data, bytes.length, &result);
    return value && result.read == bytes.length ? g_steal_pointer(&value) : NULL;
}

void cbor_value_free(Cbor *value)
{
    cbor_decref(&value);
}

static Slice text_bytes(const Cbor *value)
{
    if (!value || !cbor_isa_string(value) || !cbor_string_is_definite(value))
        return (Slice){0};
    return (Slice){cbor_string_handle(value), cbor_string_length(value)};
}

static size_t pair_count(const Cbor *map)
{
    return map && cbor_isa_map(map) ? cbor_map_size(map) : 0;
}

const Cbor *cbor_value_member(const Cbor *map, const char *key)
{
    Slice wanted = {(const guchar *)key, strlen(key)};
    for (size_t i = 0; i < pair_count(map); i++)
        if (slice_equal(text_bytes(cbor_map_handle(map)[i].key), wanted))
            return cbor_map_handle(map)[i].value;
    return NULL;
}

const Cbor *cbor_value_numbered(const Cbor *map, gint64 key)
{
    for (size_t i = 0; i < pair_count(map); i++)
        if (cbor_value_integer(cbor_map_handle(map)[i].key, key + 1) == key)
            return cbor_map_handle(map)[i].value;
    return NULL;
}

size_t cbor_value_count(const Cbor *array)
{
    return array && cbor_isa_array(array) ? cbor_array_size(array) : 0;
}

const Cbor *cbor_value_at(const Cbor *array, size_t index)
{
    return index < cbor_value_count(array) ? cbor_array_handle(array)[index] : NULL;
}

gint64 cbor_value_integer(const Cbor *value, gint64 fallback)
{
    if (!value || !cbor_is_int(value) || cbor_get_int(value) > G_MAXINT64)
        return fallback;
    gint64 magnitude = (gint64)cbor_get_int(value);
    return cbor_isa_negint(value) ? -1 - magnitude : magnitude;
}

Slice cbor_value_bytes(const Cbor *value)
{
    if (!value || !cbor_isa_bytestring(value) || !cbor_bytestring_is_definite(value))
        return (Slice){0};
    return (Slice){cbor_bytestring_handle(value), cbor_bytestring_length(value)};
}

char *cbor_value_text(const Cbor *value)
{
    Slice text = text_bytes(value);
    return text.data ? g_utf8_make_valid((const char *)text.data, (gssize)text.length) : NULL;
}

static void put_head(GByteArray *out, size_t (*encode)(size_t, guchar *, size_t), size_t count)
{
    guchar head[LONGEST_HEAD];
    bytes_append(out, head, encode(count, head, sizeof head));
}

void cbor_put_map(GByteArray *out, size_t pairs)
{
    put_head(out, cbor_encode_map_start, pairs);
}

void cbor_put_array(GByteArray *out, size_t count)
{
    put_head(out, cbor_encode_array_start, count);
}

void cbor_put_integer(GByteArray *out, gint64 value)
{
    guchar head[LONGEST_HEAD];
    size_t length = value < 0 ? cbor_encode_negint((guint64)(-1 - value), head, sizeof head)
                              : cbor_encode_uint((guint64)value, head, sizeof head);
    bytes_append(out, head, length);
}

void cbor_put_bytes(GByteArray *out, Slice bytes)
{
    put_head(out, cbor_encode_bytestring_start, bytes.length);
    bytes_append(out, bytes.data, bytes.length);
}

void cbor_put_text(GByteArray *out, const char *text)
{
    put_head(out, cbor_encode_string_start, strlen(text));
    bytes_append(out, text, strlen(text));
}

void cbor_put_text_pair(GByteArray *out, const char *key, const char *text)
{
    cbor_put_text(out, key);
    cbor_put_text(out, text);
}

void cbor_put_null(GByteArray *out)
{
    guchar head[LONGEST_HEAD];
    bytes_append(out, head, cbor_encode_null(head, sizeof head));
}
