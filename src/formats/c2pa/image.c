#include "formats/c2pa/image.h"

#include "formats/c2pa/jumbf.h"

#include <zlib.h>

#define PNG_SIGNATURE "\x89PNG\r\n\x1A\n"
#define PNG_CHUNK_FRAMING 12 /* length, type and checksum */

enum {
    APP0 = 0xE0,
    APP1 = 0xE1,
    APP11 = 0xEB,
    START_OF_SCAN = 0xDA
};
#define JPEG_MAX_SEGMENT 0xFFFF
#define JUMBF_SEGMENT_HEAD 8 /* "JP", the box's instance number and the segment's own */

ImageFormat image_format(Slice file)
{
    if (slice_has_at(file, 0, PNG_SIGNATURE, strlen(PNG_SIGNATURE)))
        return IMAGE_PNG;
    return slice_has_at(file, 0, "\xFF\xD8\xFF", 3) ? IMAGE_JPEG : IMAGE_OTHER;
}

static void note_damage(ImageLayout *layout, const char *damage)
{
    if (!layout->damage)
        layout->damage = damage;
}

static void start_store(ImageLayout *layout, size_t start, size_t length, Slice content)
{
    if (layout->store) {
        note_damage(layout, "it holds more than one manifest store");
        return;
    }
    layout->store = g_byte_array_new();
    layout->start = start;
    layout->length = length;
    bytes_append(layout->store, content.data, content.length);
}

static void read_png(Slice file, ImageLayout *layout)
{
    size_t at = strlen(PNG_SIGNATURE);
    while (file.length - at >= PNG_CHUNK_FRAMING) {
        Slice content = {file.data + at + 8, big_endian_read(file.data + at, 4)};
        if (content.length > file.length - at - PNG_CHUNK_FRAMING)
            break;
        size_t length = content.length + PNG_CHUNK_FRAMING;
        if (at == strlen(PNG_SIGNATURE)) {
            layout->start = at + length;
            if (!slice_has_at(file, at + 4, "IHDR", 4))
                note_damage(layout, "it has no PNG header");
        }
        if (slice_has_at(file, at + 4, "caBX", 4))
            start_store(layout, at, length, content);
        if (crc32_z(0, content.data - 4, content.length + 4) !=
            big_endian_read(content.data + content.length, 4))
            note_damage(layout, "a PNG chunk does not match its checksum");
        if (slice_has_at(file, at + 4, "IEND", 4))
            return;
        at += length;
    }
    note_damage(layout, "the PNG is cut short");
}

/* `segment` starts at its marker, `at` bytes into the file. */
static void read_jumbf_segment(ImageLayout *layout, size_t at, Slice segment, size_t *instance)
{
    if (segment.length < 4 + JUMBF_SEGMENT_HEAD + JUMBF_HEADER_BYTES)
        return;
    size_t own_instance = big_endian_read(segment.data + 6, 2);
    Slice box = slice_skip(segment, 4 + JUMBF_SEGMENT_HEAD);
    layout->last_instance = MAX(layout->last_instance, own_instance);

    if (layout->store && own_instance == *instance && at == layout->start + layout->length) {
        Slice more = slice_skip(box, JUMBF_HEADER_BYTES); /* each segment repeats the header */
        bytes_append(layout->store, more.data, more.length);
        layout->length += segment.length;
    } else if (slice_has_at(box, 2 * JUMBF_HEADER_BYTES, "c2pa", 4)) {
        *instance = own_instance;
        start_store(layout, at, segment.length, box);
    }
}

static void read_jpeg(Slice file, ImageLayout *layout)
{
    size_t instance = 0;
    layout->start = 2;
    for (size_t at = 2; file.length - at >= 4 && file.data[at] == 0xFF;) {
        guchar marker = file.data[at + 1];
        if (marker == START_OF_SCAN) {
            if (!memmem(file.data + at, file.length - at, "\xFF\xD9", 2))
                break;
            return;
        }
        if (marker == 0xFF) { /* padding */
            at++;
            continue;
        }
        Slice segment = {file.data + at, 2 + big_endian_read(file.data + at + 2, 2)};
        if (segment.length < 4 || segment.length > file.length - at)
            break;
        /* JFIF and Exif must stay first. */
        if ((marker == APP0 || marker == APP1) && !layout->store && at == layout->start)
            layout->start += segment.length;
        if (marker == APP11 && slice_has_at(segment, 4, "JP", 2))
            read_jumbf_segment(layout, at, segment, &instance);
        at += segment.length;
    }
    note_damage(layout, "the JPEG is malformed or cut short");
}

ImageLayout image_layout(Slice file)
{
    ImageLayout layout = {image_format(file)};
    if (layout.format == IMAGE_PNG)
        read_png(file, &layout);
    else if (layout.format == IMAGE_JPEG)
        read_jpeg(file, &layout);
    return layout;
}

void image_layout_clear(ImageLayout *layout)
{
    g_clear_pointer(&layout->store, g_byte_array_unref);
}

static void frame_for_png(GByteArray *out, Slice store)
{
    big_endian_append(out, store.length, 4);
    bytes_append(out, "caBX", 4);
    bytes_append(out, store.data, store.length);
    big_endian_append(out, crc32_z(0, out->data + 4, out->len - 4), 4);
}

static void frame_for_jpeg(GByteArray *out, Slice store, size_t instance)
{
    const size_t overhead = 2 + JUMBF_SEGMENT_HEAD + JUMBF_HEADER_BYTES;
    Slice rest = slice_skip(store, JUMBF_HEADER_BYTES);
    for (size_t sequence = 1; rest.length > 0; sequence++) {
        size_t length = MIN(rest.length, JPEG_MAX_SEGMENT - overhead);
        big_endian_append(out, 0xFF00 | APP11, 2);
        big_endian_append(out, overhead + length, 2);
        bytes_append(out, "JP", 2);
        big_endian_append(out, instance, 2);
        big_endian_append(out, sequence, 4);
        bytes_append(out, store.data, JUMBF_HEADER_BYTES);
        bytes_append(out, rest.data, length);
        rest = slice_skip(rest, length);
    }
}

GByteArray *image_frame_store(const ImageLayout *layout, Slice store)
{
    GByteArray *out = g_byte_array_new();
    if (layout->format == IMAGE_PNG)
        frame_for_png(out, store);
    else
        frame_for_jpeg(out, store, layout->last_instance + 1);
    return out;
}
