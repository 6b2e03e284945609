/* The JSON documents of an entry. */
#pragma once

#include "rules/entry_document.h"

/* With HVTracker's member names, for /data/. `rank` is 0 for none. The caller unrefs. */
json_t *entry_hvtracker_document(const Entry *entry, gint64 rank);
