/* Fetching signals now, whether they are due or not. */
#pragma once

#include "app/jobs/job_kind.h"

#include <gio/gio.h>

typedef struct {
    const char *const *entries; /* ids or repositories, NULL-ended; all entries when empty */
    const json_t *sources;      /* names; all sources when NULL */
    /* Take each named entry's repository to be whichever one now has its name. */
    gboolean adopt;
    GCancellable *stop;
} CollectRequest;

/* What came of it, as sweep_run() gives it. The caller unrefs. */
MUST_CHECK json_t *collect_now(App *app, const CollectRequest *request, GError **error);

/* Whether it is one of the kinds that gather evidence, which `assay collect` runs. */
gboolean job_kind_collects(const JobKind *kind);
