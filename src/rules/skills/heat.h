/* A skill's heat, and where each point came from. Every signal is scaled against fixed anchors, so
 * no skill's score depends on another's. */
#pragma once

#include "rules/axis.h"

/* It covers the quality score and the risk deduction too. */
#define HEAT_VERSION "1.0.0"

enum {
    HEAT_MAXIMUM = 100,
    WINDOW_COUNT = 3,
    FRESHNESS_HALF_LIFE_DAYS = 60,
    FRESHNESS_SOURCE_PERCENT = 40, /* the rest is for the skill's own files */
    BREADTH_ANCHOR = 5,
    USAGE_ANCHOR = 1000,
};

typedef struct {
    int days;
    int percent; /* of momentum */
} MomentumWindow;

extern const MomentumWindow momentum_windows[WINDOW_COUNT];

typedef struct {
    SignalId signal;
    const char *label;
    int percent;               /* of each window */
    int anchors[WINDOW_COUNT]; /* the gain that earns all of it */
} MomentumMeasure;

extern const MomentumMeasure momentum_measures[]; /* ended by {0} */

/* {score, base, risk_deduction, quality, signals: [{id, title, meaning, points, maximum, known,
 * parts: [{label, points, maximum, known, evidence}]}]}. What is unknown earns nothing and is
 * marked so. `quality` and `risk_deduction` are null until the content has been read, and so is
 * `score`. The caller unrefs. */
json_t *heat_explain(const Entry *entry, const RuleContext *context);

/* The same without the signals' `parts`, whose wording takes most of the time. */
json_t *heat_points(const Entry *entry, const RuleContext *context);
