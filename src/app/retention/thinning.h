/* Which of an entry's old rows go, and the summary that stands for them. Nothing is stored here. */
#pragma once

#include "record/entry.h"
#include "record/row.h"

typedef struct {
    gint64 before;      /* none of its rows from this one on is touched */
    GPtrArray *removed; /* of `Row *`, borrowed; when it is empty the rest is unset */
    Row summary;
    Entry *entry; /* as it stood at the summary */
} Thinning;

/* `rows` are the entry's up to `position`, and `retractions` are all that it has. */
Thinning thinning_plan(const char *id, const GPtrArray *rows, const GPtrArray *retractions,
                       gint64 position);
void thinning_clear(Thinning *thinning);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Thinning, thinning_clear)
