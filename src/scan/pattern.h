/* PCRE2 patterns: caseless, UTF-8, and compiled only when first needed. Threads may share one. */
#pragma once

#include "base/error.h"

/* Bytes [start, end) of some text. */
typedef struct {
    size_t start, end;
} Span;

#define OUT_OF_TIME "time ran out; see the setting scan.timeout_seconds"

typedef struct Pattern Pattern;

Pattern *pattern_new(const char *source);
void pattern_free(Pattern *pattern);

/* Compiles it now, to learn whether it is valid. */
MUST_CHECK gboolean pattern_check(Pattern *pattern, GError **error);

/* One thread's working memory. */
typedef struct Matcher Matcher;

Matcher *matcher_new(void);
void matcher_free(Matcher *matcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matcher, matcher_free)

/* The first match at or after `from`, taking `within` for the whole of the valid UTF-8 `text`.
 * A NULL pattern matches nothing. */
gboolean matcher_find(Matcher *matcher, Pattern *pattern, const char *text, Span within,
                      size_t from, Span *found);
gboolean matcher_has(Matcher *matcher, Pattern *pattern, const char *text, Span within);

/* What the last match captured first, or else the whole of it. */
Span matcher_capture(const Matcher *matcher);

/* Whether a search was abandoned as too costly since this was last asked. */
gboolean matcher_gave_up(Matcher *matcher);
