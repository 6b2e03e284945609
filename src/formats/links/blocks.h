/* A Markdown or HTML document as a flat run of blocks with their links. */
#pragma once

#include <glib.h>

typedef struct {
    char *url;         /* http or https */
    size_t start, end; /* of its label in the block's text; equal for an image */
} BlockLink;

typedef enum {
    BLOCK_PARAGRAPH, /* one line of it */
    BLOCK_HEADING,
    BLOCK_ITEM, /* of a list, or a row of a table; its lines and cells are parted by '\n' */
} BlockType;

typedef struct {
    BlockType type;
    int level; /* of a heading, from 1 */
    GString *text;
    GArray *links; /* of BlockLink */
} Block;

/* Of Block, without code, scripts, navigation and footers. The caller unrefs. */
GPtrArray *blocks_read(const char *text, size_t length, gboolean is_html);
