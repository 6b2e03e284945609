/* Retention removes an entry's old routine rows, and leaves a summary in their place, so that the
 * entry folds to exactly what it did before. */
#pragma once

#include "record/entry.h"
#include "record/row.h"

/* {signals, credit, axes: {NAME: state, or null for none}, cleared: {WARNING: row}}: the evidence
 * as it stood, the axes that the remaining rows would leave otherwise, and the last row at which
 * each warning cleared. */
#define TOPIC_SUMMARY "summary"

/* The number of the summary among an entry's `Row *`; 0 when it has none. */
gint64 summary_position(const GPtrArray *rows);
