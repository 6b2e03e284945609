#include "formats/c2pa/jumbf.h"

#define TYPE_BYTES 16
#define IS_REQUESTABLE 0x01
#define HAS_LABEL 0x02

/* What follows the four letters in each of the types that ISO registers. */
static const guchar type_suffix[] = {0x00, 0x11, 0x00, 0x10, 0x80, 0x00,
                                     0x00, 0xAA, 0x00, 0x38, 0x9B, 0x71};

/* Takes boxes off `boxes` up to one of the type, and gives that one's payload. */
static Slice take_box(Slice *boxes, const char *type)
{
    while (boxes->length >= JUMBF_HEADER_BYTES) {
        Slice box = {boxes->data, big_endian_read(boxes->data, 4)};
        if (box.length < JUMBF_HEADER_BYTES || box.length > boxes->length)
            break;
        *boxes = slice_skip(*boxes, box.length);
        if (slice_has_at(box, 4, type, 4))
            return slice_skip(box, JUMBF_HEADER_BYTES);
    }
    return (Slice){0};
}

static gboolean read_superbox(Slice payload, Jumbf *box)
{
    *box = (Jumbf){.payload = payload, .children = payload};
    if (!slice_has_at(payload, 4, "jumd", 4))
        return FALSE;
    Slice description = take_box(&box->children, "jumd");
    if (description.length <= TYPE_BYTES + 1 || !(description.data[TYPE_BYTES] & HAS_LABEL))
        return FALSE;

    if (slice_has_at(description, 4, type_suffix, sizeof type_suffix))
        memcpy(box->kind, description.data, 4);
    Slice label = slice_skip(description, TYPE_BYTES + 1);
    box->label = (const char *)label.data;
    return memchr(label.data, '\0', label.length) != NULL;
}

gboolean jumbf_next(Slice *boxes, Jumbf *box)
{
    Slice rest = *boxes;
    Slice payload = take_box(&rest, "jumb");
    Jumbf found;
    if (payload.data && !read_superbox(payload, &found))
        return FALSE;
    if (payload.data)
        *box = found;
    *boxes = rest;
    return payload.data != NULL;
}

gboolean jumbf_find(const Jumbf *parent, const char *label, Jumbf *child)
{
    int count = 0;
    Jumbf box;
    for (Slice rest = parent->children; jumbf_next(&rest, &box);) {
        if (strcmp(box.label, label) == 0) {
            *child = box;
            count++;
        }
    }
    return count == 1;
}

Slice jumbf_cbor(const Jumbf *box)
{
    Slice children = box->children;
    return take_box(&children, "cbor");
}

static void append_header(GByteArray *out, const char *type, size_t payload_length)
{
    big_endian_append(out, JUMBF_HEADER_BYTES + payload_length, 4);
    bytes_append(out, type, 4);
}

void jumbf_append(GByteArray *out, const char *kind, const char *label, Slice children)
{
    size_t description_length = TYPE_BYTES + 1 + strlen(label) + 1;
    append_header(out, "jumb", JUMBF_HEADER_BYTES + description_length + children.length);
    append_header(out, "jumd", description_length);
    bytes_append(out, kind, 4);
    bytes_append(out, type_suffix, sizeof type_suffix);
    big_endian_append(out, IS_REQUESTABLE | HAS_LABEL, 1);
    bytes_append(out, label, strlen(label) + 1);
    bytes_append(out, children.data, children.length);
}

void jumbf_append_cbor(GByteArray *out, const char *kind, const char *label, Slice cbor)
{
    g_autoptr(GByteArray) content = g_byte_array_new();
    append_header(content, "cbor", cbor.length);
    bytes_append(content, cbor.data, cbor.length);
    jumbf_append(out, kind, label, slice_of_array(content));
}
