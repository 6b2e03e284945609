/* How observations and changed claims act on an entry's signals. */
#pragma once

#include "record/entry.h"
#include "record/row.h"

/* Takes a TOPIC_SIGNALS row. An answer replaces an older one; a failure keeps the last good value.
 */
void signals_observe(Entry *entry, const Row *row);

/* Whether a change of that claim makes some signals the measurements of something else. */
gboolean signals_depend_on_claim(const char *field);

/* Forgets the signals that measured what the claim used to name. */
void signals_forget_for_claim(Entry *entry, const char *field);
