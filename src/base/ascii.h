/* For long texts that need not end with a NUL. */
#pragma once

#include <glib.h>
#include <string.h>

/* Copies with A to Z in lower case. `to` may be `from`. */
static inline void ascii_fold(char *to, const char *from, size_t length)
{
    for (size_t i = 0; i < length; i++)
        to[i] = (char)(from[i] >= 'A' && from[i] <= 'Z' ? from[i] - 'A' + 'a' : from[i]);
}

/* As memmem(), and several times as fast for a word of a few bytes. */
char *ascii_find(const char *text, size_t length, const char *word);
