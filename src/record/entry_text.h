/* An entry as the store keeps it: entry_to_json(), but with each signal as a short array. */
#pragma once

#include "record/entry.h"

/* The caller frees each result. */
char *entry_to_text(const Entry *entry);
MUST_CHECK Entry *entry_from_text(const char *text, GError **error);

/* Appends entry_signals_to_json() in its canonical form. */
void entry_append_canonical_signals(GString *out, const Entry *entry);
