/* Names and sentences as lower-case words, and sets of words written as "one two three". */
#pragma once

#include <glib.h>

/* Splits at punctuation and at changes of case: "getHTTPStatus" is get, http, status. Text is put
 * in NFKC first. The caller frees. */
GStrv words_split(const char *text);

/* Whether `word`, which may be NULL, is in the set as it stands. */
gboolean word_is_among(const char *word, const char *set);

/* The same, allowing for a final "s" or "es". */
gboolean word_is_form_of(const char *word, const char *set);

/* The position of the first word at or after `from` that begins a member of the set, or -1.
 * A member may be a phrase such as "api_key", and its last word may be a plural. */
int words_find(char *const *words, int from, const char *set);
