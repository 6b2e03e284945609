#include "formats/syntax/ration.h"

#include <malloc.h>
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

struct Block {
    Block *next, **link;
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

static void *take_out(void *memory)
{
    if (!memory)
        return NULL;
    Block *block = (Block *)memory - 1;
    *block->link = block->next;
    if (block->next)
        block->next->link = block->link;
    current->held -= malloc_usable_size(block);
    return block;
}

static void *reallocate(void *memory, size_t size)
{
    if (!current)
        return g_realloc(memory, MAX(size, 1));
    if (size >= LARGEST_BLOCK || current->held > current->most_held)
        longjmp(current->escape, 1);
    ration_spend(current, size);
    Block *block =
        memory ? g_realloc(take_out(memory), sizeof(Block) + size) : g_malloc(sizeof(Block) + size);
    *block = (Block){current->blocks, &current->blocks};
    if (block->next)
        block->next->link = &block->next;
    current->blocks = block;
    current->held += malloc_usable_size(block);
    return block + 1;
}

static void *allocate(size_t size)
{
    return reallocate(NULL, size);
}

static void *allocate_zeros(size_t count, size_t size)
{
    return memset(allocate(count * size), 0, count * size);
}

static void release(void *memory)
{
    g_free(current ? take_out(memory) : memory);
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
