/* Strangers' text with nothing in it hidden. */
#pragma once

#include <glib.h>

typedef enum {
    SPACES_PLAIN,
    SPACES_MARKED, /* a tab is →, a line ends in ↵, and spaces that could be missed are · */
} SpaceStyle;

/* Valid UTF-8 whose only controls are line feeds and tabs. An invisible character is written as
 * <U+200B>, a byte that is no UTF-8 as <0xFF>, and a run of white space that could push text out of
 * sight as <200 spaces>. A Greek or Cyrillic letter in a Latin word is followed by its number.
 * The caller frees. */
char *visible_text(const char *text, size_t length, SpaceStyle style);
