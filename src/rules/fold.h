/* From rows to an entry. */
#pragma once

#include "rules/axis.h"

/* Takes the next row into the entry and its axes, and appends what changed to `events`, unless that
 * is NULL. */
void entry_apply(Entry *entry, const Row *row, json_t *events);

/* The same for the NULL-ended axes of a publication, and without events. */
void entry_apply_by(const Axis *const *chosen, Entry *entry, const Row *row);

/* The entry that `rows` add up to, leaving out the retracted ones. The caller frees. */
Entry *entry_fold(const char *id, const GPtrArray *rows);
