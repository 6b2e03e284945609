/* Where a manifest store lives in a PNG (a caBX chunk) or a JPEG (APP11 segments). */
#pragma once

#include "formats/c2pa/slice.h"

typedef enum {
    IMAGE_OTHER,
    IMAGE_PNG,
    IMAGE_JPEG
} ImageFormat;

typedef struct {
    ImageFormat format;
    const char *damage; /* the first flaw in its structure, or NULL */
    GByteArray *store;  /* NULL when it has none */
    /* The bytes that carry the store, framing included; without one, where it would go. */
    size_t start, length;
    size_t last_instance; /* the highest number among a JPEG's JUMBF boxes */
} ImageLayout;

ImageFormat image_format(Slice file);

ImageLayout image_layout(Slice file);
void image_layout_clear(ImageLayout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ImageLayout, image_layout_clear)

/* The bytes to insert at the layout's `start`. The caller unrefs. */
GByteArray *image_frame_store(const ImageLayout *layout, Slice store);
