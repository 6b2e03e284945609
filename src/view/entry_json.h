/* The JSON documents of an entry. */
#pragma once

#include "rules/entry_document.h"

/* The one date that an exported row has for all its evidence. It is when the last push was
 * observed, since the scores count the days up to that, or else the oldest observation. */
Instant entry_row_date(const Entry *entry);

/* With HVTracker's member names, for /data/. `rank` is 0 for none. The caller unrefs. */
json_t *entry_hvtracker_document(const Entry *entry, gint64 rank);
