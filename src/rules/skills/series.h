/* A count over time, oldest first. It keeps the last observation of each day
 * for as long as the longest window needs it. */
#pragma once

#include "base/json.h"

/* Sweeps do not come at the same minute each day, so a window may be this much short. */
#define WINDOW_SLACK_SECONDS (4 * HOUR_SECONDS)

/* The caller unrefs each. The JSON is [[time, value]]. */
GArray *series_new(void);
GArray *series_from_json(const json_t *json);
json_t *series_json(const GArray *series);

void series_add(GArray *series, Instant at, double value);

/* Drops the observations that are dated after `now`. */
void series_cut(GArray *series, Instant now);

typedef struct {
    gboolean is_known;
    double change; /* if the observations lie further apart than the window, its share of theirs */
    Instant from, to;
} SeriesChange;

/* From the latest observation that is at least `days` before the last one. Unknown for NULL,
 * without such an observation, and when the last one is older than the longest window. */
SeriesChange series_change(const GArray *series, int days, Instant now);
