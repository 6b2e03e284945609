/* The events of the lifecycle and the score: what differs between an entry before a row and after.
 */
#pragma once

#include "record/entry.h"

/* Smaller moves are the daily drift of freshness and stars. */
#define SCORE_MOVE_POINTS 1.0

typedef struct {
    gboolean exists;
    State state;
    unsigned warnings; /* a bit for each of warning_rules */
    gboolean is_measured;
    double trust;
    gboolean has_provenance;
    gboolean lacks_provenance;
} Standing;

Standing standing_of(const Entry *entry);

/* Appends events of the kinds added, state_changed, warning_raised, warning_cleared, score_moved,
 * provenance_gained and provenance_lost. */
void standing_report_changes(const Standing *before, const Entry *entry, json_t *events);

/* The summary of a "score_moved" event. The caller unrefs. */
json_t *score_move_message(double from, double to);
