/* What pages say in place of the names that programs are given. All of it is English to be
 * translated, and a name that is not known here stands for itself. */
#pragma once

#include "base/json.h"

/* "OpenSSF Scorecard" for "scorecard". */
const char *source_in_words(const char *source);

/* The keys of an object of claims or of signals, as a list in a sentence. The caller frees. */
char *fields_in_words(json_t *fields);

/* What it means that an entry has come into that state. */
const char *state_in_words(const char *state);

/* Replaces an event's summary where that has the names of states in it. */
void event_put_plainly(json_t *event);
