/* Short results for a model to read. Text that we did not write goes only under "untrusted". The
 * caller unrefs each result. */
#pragma once

#include "base/json.h"

/* One short line, without the characters that a person would not see. JSON null for NULL. */
json_t *untrusted_text(const char *text);

/* The same for the first few texts of a list. */
json_t *untrusted_list(const json_t *texts);

/* Says in the result what "untrusted" means, and returns it. */
json_t *with_notice(json_t *result);

/* The main figures of an ENTRY, with the verdict and codes of its ruling_json(). */
json_t *brief_entry(const json_t *entry, const json_t *ruling);

/* The codes of the reasons that are in force. */
json_t *brief_reasons(const json_t *ruling);
