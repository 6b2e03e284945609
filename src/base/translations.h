/* Assay's own translations of what entries say: the usual categories, and the descriptions in the
 * starter roster. They are each language's locales/TAG/listings.json. */
#pragma once

#include "base/json.h"

/* A list with that exact text in each other language, or NULL. It lives as long as the program. */
const json_t *translations_of(const char *english);
