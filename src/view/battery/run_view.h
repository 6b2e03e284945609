/* Runs and pass rates, made ready for templates. The caller unrefs each result. */
#pragma once

#include "base/json.h"

typedef struct {
    const char *label;
    const char *tone;
} StatusLook;

/* For ENTRY's verification.status. */
StatusLook verification_look(const char *status);

/* A copy of the run in which it and each check also have a `label` and a `tone`, and each check a
 * `title`. */
json_t *run_view(const json_t *run);

/* From battery_stats(): {stats, statuses: [...], outcomes: [...], checks: [...]}. */
json_t *stats_view(const json_t *stats);
