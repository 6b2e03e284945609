/* Runs and pass rates, made ready for templates. The caller unrefs each result. */
#pragma once

#include "rules/axis.h"

typedef struct {
    const char *label;
    const char *tone;
} StatusLook;

typedef struct {
    StatusLook look;
    Instant at; /* of the run that it tells of; INSTANT_UNKNOWN when there is none */
} ChecksLook;

/* How an entry's automated checks stand. */
ChecksLook checks_look(const Entry *entry, const RuleContext *rules);

/* A copy of the run in which it and each check also have a `label` and a `tone`, and each check a
 * `title`. */
json_t *run_view(const json_t *run);

/* From battery_stats(): {stats, statuses: [...], outcomes: [...], checks: [...]}. */
json_t *stats_view(const json_t *stats);
