#include "base/ascii.h"

#define BLOCK_BYTES 32
#define LONGEST_SHORT_WORD 32

/* Without a branch, so that the compiler can test many places at once. */
static gboolean may_start_in_block(const char *block, const char *word, size_t last)
{
    guint8 is_found = 0;
    for (size_t i = 0; i < BLOCK_BYTES; i++)
        is_found |= (guint8)((block[i] == word[0]) & (block[i + last] == word[last]));
    return is_found;
}

char *ascii_find(const char *text, size_t length, const char *word)
{
    size_t count = strlen(word), last = count - 1;
    if (count == 0 || count > LONGEST_SHORT_WORD)
        return memmem(text, length, word, count);
    for (size_t at = 0; at + last < length;) {
        size_t stop = MIN(at + BLOCK_BYTES, length - last);
        if (stop - at == BLOCK_BYTES && !may_start_in_block(text + at, word, last))
            at = stop;
        for (; at < stop; at++)
            if (((text[at] == word[0]) & (text[at + last] == word[last])) &&
                memcmp(text + at, word, last) == 0)
                return (char *)text + at;
    }
    return NULL;
}
