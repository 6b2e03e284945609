/* Bounds on one parse. tree-sitter has only a time limit, which it checks between steps, and some
 * texts make a single step take gigabytes. So it is given an allocator that keeps a list of what it
 * hands out, and that jumps out of the library when the text has had its share. */
#pragma once

#include <glib.h>
#include <setjmp.h>

typedef struct Block Block;
typedef union Cell Cell;

/* Nearly all that the library asks for is small, and is cut from larger blocks in these steps. */
#define CELL_STEP_BYTES 8
#define CELL_SIZES 64

typedef struct {
    Block *blocks;
    Cell *free_cells[CELL_SIZES]; /* by size */
    char *uncut;
    size_t uncut_bytes;
    size_t held, most_held;
    size_t work_left; /* in bytes that are allocated or read */
    jmp_buf escape;
} Ration;

/* Until ration_stop(), all that the library allocates in this thread belongs to `ration`. Set its
 * `escape` first. */
void ration_start(Ration *ration, size_t text_length);
void ration_stop(void);
void ration_spend(Ration *ration, size_t work);

/* Frees all that it holds, so nothing that the library made meanwhile is ever given back to it. */
void ration_free(Ration *ration);
