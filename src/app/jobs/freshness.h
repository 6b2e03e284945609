/* Whether the evidence is being kept up to date. */
#pragma once

#include "app/app.h"

typedef struct {
    Instant finished_at;  /* of the last sweep; INSTANT_UNKNOWN when there was none */
    Instant succeeded_at; /* likewise */
    gint64 age_seconds;   /* since that success, or else since the first entry was added */
    gboolean is_misdated; /* the last work is dated after the present, so its age is unknown */
    gboolean is_stale;
} Freshness;

/* Cheap enough for every page. */
MUST_CHECK gboolean freshness_get(App *app, Freshness *freshness, GError **error);

/* {finished_at, succeeded_at, age_seconds, stale}, and misdated when it is. The caller unrefs. */
json_t *freshness_to_json(const Freshness *freshness);

/* "No refresh has succeeded for 31 hours". The caller unrefs. */
json_t *freshness_complaint(const Freshness *freshness);

/* Notes that a sweep has ended. It succeeded if it leaves at least half of the jobs that fetch
 * evidence up to date, and either did one of them or had none to do for a day to come. So neither
 * one broken source nor a quiet minute in an outage decides. */
MUST_CHECK gboolean freshness_note_sweep(App *app, Instant began, GError **error);
