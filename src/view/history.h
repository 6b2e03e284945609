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

typedef struct {
    Audience audience;
    gint64 before; /* the number of a row */
    size_t limit;
} HistoryPage;

/* A part of the same, newest first. `*has_more` tells whether older rows remain. The caller unrefs.
 */
MUST_CHECK json_t *history_page(App *app, const Entry *entry, const HistoryPage *page,
                                gboolean *has_more, GError **error);
