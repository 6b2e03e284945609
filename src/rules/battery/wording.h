/* Whether a page's words support a claim, such as a declared capability. */
#pragma once

#include <glib.h>

/* A text made ready for many questions. For one thread at a time. */
typedef struct Wording Wording;

/* `text` is valid UTF-8. The caller frees. */
Wording *wording_new(const char *text);
void wording_free(Wording *wording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wording, wording_free)

/* Whether each word of `claim` is somewhere in the text, whatever its case, inflection or
 * hyphens. Words such as "and" are not needed. Chinese, Japanese and Korean match as substrings.
 * A claim without a word is not supported. */
gboolean wording_supports(Wording *wording, const char *claim);

/* The same, but the words must stand together and in order: "API key" is in "your API-keys". */
gboolean wording_has_phrase(Wording *wording, const char *phrase);
