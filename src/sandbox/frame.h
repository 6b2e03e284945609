/* What passes between a sandbox and its child: this header, and then `length` bytes. */
#pragma once

#include <glib.h>

/* A program that is started under this name becomes a child. Its arguments are the mebibytes that
 * it may use and, if it may read files, a folder to hide and then the folders to read. */
#define CHILD_NAME "assay-parser"

/* The child's first frame is empty once it is confined, or else gives the cause in a few words. */
enum {
    MAX_GREETING_BYTES = 256
};

typedef struct {
    char parser[16];
    guint32 seconds;
    guint32 length;
} FrameHeader;
