/* UTF-8 text. The caller frees every `char *` result. */
#pragma once

#include "base/instant.h"

/* NULL equals only NULL. */
static inline gboolean text_equal(const char *a, const char *b)
{
    return g_strcmp0(a, b) == 0;
}

/* In any case of ASCII letters. NULL equals nothing. */
static inline gboolean text_equal_in_any_case(const char *a, const char *b)
{
    return a && b && g_ascii_strcasecmp(a, b) == 0;
}

/* Frees `*held`, and puts a copy of `text`, or NULL, in its place. */
void text_replace(char **held, const char *text);

/* For qsort and g_ptr_array_sort, which pass the addresses of the texts. */
int text_compare_items(const void *a, const void *b);

static inline gboolean text_is_empty(const char *text)
{
    return !text || !*text;
}

/* The position of `text` among `count` names, or -1. */
int text_position(const char *text, const char *const *names, size_t count);

/* NFKC with case folding, which also drops zero-width characters. For comparing, not showing. */
char *text_fold(const char *text);

/* Lower-case letters and digits of any script, without accents, joined by single hyphens.
 * Empty when `text` has neither. */
char *text_slug(const char *text);

/* Without white space at either end, no-break spaces included. */
char *text_trim(const char *text);

/* At most `max_characters`, ending in an ellipsis when cut. NULL for NULL. */
char *text_shorten(const char *text, size_t max_characters);

/* One line that is safe at a terminal: line breaks and tabs become spaces; other controls,
 * direction overrides and invalid bytes become visible escapes. */
char *text_printable(const char *text);

/* Columns taken at a terminal. */
size_t text_width(const char *text);

/* Whether `character` is of a script written without spaces: Chinese, Japanese, Korean. */
gboolean text_is_unspaced(gunichar character);

/* Edits of one byte, or swaps of two, that turn `a` into `b`. */
size_t text_distance(const char *a, const char *b);

/* The one of the NULL-ended `candidates` that `text` is most likely a slip for, or NULL. */
const char *text_nearest(const char *text, const char *const *candidates);

/* An http or https URL with a host and no credentials: the only kind that becomes a link. */
gboolean text_is_web_url(const char *text);

/* Adds nothing for a NULL value. */
void url_add_parameter(GString *url, const char *name, const char *value);

ShortText text_count(gint64 count);  /* 1,234,567 */
ShortText text_tenths(double value); /* 62.5, whatever the locale */
