/* Retention removes an entry's old routine rows, and leaves a summary in their place, so that the
 * entry folds to exactly what it did before. */
#pragma once

#include "rules/axis.h"

/* {signals, credit, axes: {NAME: state, or null for none}, cleared: {WARNING: true}}: the evidence
 * as it stood, the axes that the remaining rows would leave otherwise, and the warnings that
 * cleared after they were last dismissed. */
#define TOPIC_SUMMARY "summary"
#define SUMMARY_ACTOR "retention"

/* The topics that time alone keeps adding rows to. Such a row may change only an entry's signals
 * and axes, and only such a row may be a batch. What retention signs depends on this list. */
#define ROUTINE_TOPICS_SQL                                                                         \
    "('signals', 'battery', 'inspection', 'inspection_unchanged', 'skill_scan', 'usage', 'lapse')"

gboolean topic_is_routine(const char *topic);

/* Whether it is a batch row, which says only that nothing changed. */
gboolean row_is_confirmation(const Row *row);

/* The body of the summary that turns `thinned` into `whole`. The caller unrefs. */
json_t *summary_of(const Entry *whole, const Entry *thinned);
void summary_apply(const Axis *const *chosen, Entry *entry, const Row *summary);

/* The number of the summary among an entry's `Row *`; 0 when it has none. Rows before it are not
 * all there, so the events that they seem to cause did not happen. */
gint64 summary_position(const GPtrArray *rows);
