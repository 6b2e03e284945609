/* An entry's record, in words. */
#pragma once

#include "app/app.h"

typedef enum {
    AUDIENCE_OPERATOR,
    /* Without operators' names and reasons, rows' bodies, hiding, or what was retracted. */
    AUDIENCE_PUBLIC,
    AUDIENCE_READER, /* the same, in the plain words of a page */
} Audience;

/* [{row, at, type, topic, summary, events}], oldest first; for the operator, each also has
 * {by, reason, retracted_by, body}. The caller unrefs. */
MUST_CHECK json_t *history_of(App *app, const Entry *entry, Audience audience, GError **error);

/* From a history, newest first: at most `limit` rows with numbers below `before`. `*has_more` tells
 * whether older ones remain. The caller unrefs. */
json_t *history_page(const json_t *history, gint64 before, size_t limit, gboolean *has_more);
