/* A package from another registry is asked about twice: by its purl, and by its bare name. */
#pragma once

#include "app/app.h"

typedef struct {
    char *own;
    char *bare;             /* NULL when `own` is the only spelling */
    gboolean may_be_public; /* it is the default registry of the user's configuration */
} Spelling;

/* A Spelling for each of launch_targets(). The caller unrefs this and the next two. */
GArray *spellings_of(const App *app, const json_t *targets);

/* Every text to ask about. */
json_t *spellings_targets(const GArray *spellings);

/* From a guard_answer() for each of those, in order, the one that holds for each Spelling. */
json_t *spellings_choose(const GArray *spellings, const json_t *answers);
