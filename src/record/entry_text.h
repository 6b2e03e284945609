/* An entry as the store keeps it: entry_to_json(), but with each signal as a short array. */
#pragma once

#include "record/entry.h"

/* The caller frees each result. */
char *entry_to_text(const Entry *entry);
MUST_CHECK Entry *entry_from_text(const char *text, GError **error);
