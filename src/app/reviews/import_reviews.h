/* Other publishers' scorecards. */
#pragma once

#include "app/import.h"

typedef struct {
    gboolean dry_run;
    const char *publisher; /* NULL to take it from each file */
    const char *base_url;  /* likewise */
} ReviewImportOptions;

/* Each of the NULL-ended `paths` is a scorecard, a list of them, JSON Lines, or a folder of such
 * files. All or nothing. The counts are of scorecards: a first one for its entry, a further
 * version, or one that was already there. */
MUST_CHECK gboolean reviews_import(App *app, const char *const *paths,
                                   const ReviewImportOptions *options, ImportCounts *counts,
                                   GError **error);
