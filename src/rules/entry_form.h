/* An entry as it is published, and as the store keeps it. The caller frees each result. */
#pragma once

#include "record/entry.h"

json_t *entry_to_json(const Entry *entry);
json_t *entry_signals_to_json(const Entry *entry); /* its "signals" */
MUST_CHECK Entry *entry_from_json(const json_t *json, GError **error);

/* The same, but with each signal as a short array. */
char *entry_to_text(const Entry *entry);
MUST_CHECK Entry *entry_from_text(const char *text, GError **error);
