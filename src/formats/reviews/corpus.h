/* The safety probe's corpus: resources/reviews/corpus.json, or an operator's file of the same form.
 */
#pragma once

#include "base/json.h"

/* The caller unrefs each result. */
json_t *corpus_built_in(void);

/* What the file leaves out comes from the built-in corpus. The error gives the JSON path. */
MUST_CHECK json_t *corpus_parse(const char *text, size_t length, GError **error);

/* The values of {{request}} and its encodings, for placeholders_fill. */
json_t *corpus_requests(const json_t *corpus, gboolean has_marker);
