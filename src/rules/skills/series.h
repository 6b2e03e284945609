/* A count over time, as [[time, value]], oldest first. It keeps the last observation of each day
 * for as long as the longest window needs it. */
#pragma once

#include "base/json.h"

/* Sweeps do not come at the same minute each day, so a window may be this much short. */
#define WINDOW_SLACK_SECONDS (4 * HOUR_SECONDS)

void series_add(json_t *series, Instant at, double value);

/* Drops the observations that are dated after `now`. */
void series_cut(json_t *series, Instant now);

typedef struct {
    gboolean is_known;
    double change; /* if the observations lie further apart than the window, its share of theirs */
    Instant from, to;
} SeriesChange;

/* From the latest observation that is at least `days` before the last one. Unknown without such an
 * observation, and when the last one is older than the longest window. */
SeriesChange series_change(const json_t *series, int days, Instant now);
