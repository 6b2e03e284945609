/* From rows to an entry. */
#pragma once

#include "rules/axis.h"

/* Takes the next row into the entry and its axes, and appends what changed to `events`, unless that
 * is NULL. */
void entry_apply(Entry *entry, const Row *row, json_t *events);

/* The entry that `rows` add up to, leaving out the retracted ones. The caller frees. */
Entry *entry_fold(const char *id, const GPtrArray *rows);
