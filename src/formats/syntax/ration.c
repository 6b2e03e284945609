#include "formats/syntax/ration.h"

#include <string.h>
#include <tree_sitter/api.h>

/* For any text, and more for each of its bytes. Honest code needs a fraction of either. */
#define LEAST_HELD ((size_t)8 * 1024 * 1024)
#define HELD_FOR_A_BYTE 400
#define LEAST_WORK ((size_t)32 * 1024 * 1024)
#define WORK_FOR_A_BYTE 1500

/* Only the children of one node need this much, and Debian 12's library corrupts its memory when
 * they are more than 65,535. */
#define LARGEST_BLOCK ((size_t)65535 * sizeof(void *))

#define SMALLEST_CUT ((size_t)8 * 1024)
#define LARGEST_CUT ((size_t)64 * 1024)

#ifndef __has_feature
#define __has_feature(name) 0 // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#endif

/* The sanitizer sees only the bounds of what malloc() gave. */
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define LARGEST_CELL 0
#else
#define LARGEST_CELL ((size_t)(CELL_SIZES - 1) * CELL_STEP_BYTES)
#endif

/* Either kind has its size just before the memory that the library sees. */
struct Block {
    Block *next, **link;
    size_t size;
};

union Cell {
    size_t size;
    Cell *next_free;
};

/* The library's allocator takes no argument but the size. */
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
static _Thread_local Ration *current;

void ration_spend(Ration *ration, size_t work)
{
    if (work > ration->work_left)
        longjmp(ration->escape, 1);
    ration->work_left -= work;
}

static size_t size_of(const void *memory)
{
    return ((const size_t *)memory)[-1];
}

static void *block_new(Ration *ration, size_t size)
{
    if (ration->held > ration->most_held)
        longjmp(ration->escape, 1);
    Block *block = g_malloc(sizeof(Block) + size);
    *block = (Block){ration->blocks, &ration->blocks, size};
    if (block->next)
        block->next->link = &block->next;
    ration->blocks = block;
    ration->held += size;
    return block + 1;
}

static void block_free(Ration *ration, Block *block)
{
    *block->link = block->next;
    if (block->next)
        block->next->link = block->link;
    ration->held -= block->size;
    g_free(block);
}

static void *cell_new(Ration *ration, size_t steps)
{
    Cell *cell = ration->free_cells[steps];
    size_t bytes = sizeof(Cell) + steps * CELL_STEP_BYTES;
    if (cell) {
        ration->free_cells[steps] = cell->next_free;
    } else {
        if (ration->uncut_bytes < bytes) {
            ration->uncut_bytes = CLAMP(ration->held, SMALLEST_CUT, LARGEST_CUT);
            ration->uncut = block_new(ration, ration->uncut_bytes);
        }
        cell = (Cell *)(void *)ration->uncut;
        ration->uncut += bytes;
        ration->uncut_bytes -= bytes;
    }
    cell->size = steps * CELL_STEP_BYTES;
    return cell + 1;
}

static void *allocate(size_t size)
{
    Ration *ration = current;
    size = MAX(size, 1);
    if (!ration)
        return g_malloc(size);
    if (size >= LARGEST_BLOCK)
        longjmp(ration->escape, 1);
    ration_spend(ration, size);
    return size > LARGEST_CELL ? block_new(ration, size)
                               : cell_new(ration, (size + CELL_STEP_BYTES - 1) / CELL_STEP_BYTES);
}

static void release(void *memory)
{
    Ration *ration = current;
    if (!ration || !memory) {
        g_free(memory);
    } else if (size_of(memory) > LARGEST_CELL) {
        block_free(ration, (Block *)memory - 1);
    } else {
        Cell *cell = (Cell *)memory - 1, **list = &ration->free_cells[cell->size / CELL_STEP_BYTES];
        cell->next_free = *list;
        *list = cell;
    }
}

static void *reallocate(void *memory, size_t size)
{
    if (!current)
        return g_realloc(memory, MAX(size, 1));
    void *moved = allocate(size);
    if (memory)
        memcpy(moved, memory, MIN(size, size_of(memory)));
    release(memory);
    return moved;
}

static void *allocate_zeros(size_t count, size_t size)
{
    return memset(allocate(count * size), 0, count * size);
}

static void *install_allocator(G_GNUC_UNUSED void *data)
{
    ts_set_allocator(allocate, allocate_zeros, reallocate, release);
    return NULL;
}

void ration_start(Ration *ration, size_t text_length)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, install_allocator, NULL);
    ration->most_held = LEAST_HELD + HELD_FOR_A_BYTE * text_length;
    ration->work_left = LEAST_WORK + WORK_FOR_A_BYTE * text_length;
    current = ration;
}

void ration_stop(void)
{
    current = NULL;
}

void ration_free(Ration *ration)
{
    for (Block *block = ration->blocks, *next; block; block = next) {
        next = block->next;
        g_free(block);
    }
    g_free(ration);
}
