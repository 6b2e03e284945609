/* The JSON documents of an entry. The caller unrefs each. */
#pragma once

#include "rules/axis.h"

/* ENTRY, as the commands and /v1/entries give it. */
json_t *entry_document(const Entry *entry, const RuleContext *context);

/* With HVTracker's member names, for /data/. `rank` is 0 for none. */
json_t *entry_hvtracker_document(const Entry *entry, gint64 rank);

/* The eligibility warnings, and that of a look-alike name, which moves no state. */
json_t *entry_warnings(const Entry *entry);
