/* Which language a page is shown in. */
#pragma once

#include "view/locale.h"

#define LANGUAGE_QUERY "lang"
#define LANGUAGE_COOKIE "assay_language"

/* The reader's choice in this address, else their earlier choice, else their browser's best, else
 * English. Any argument may be NULL. It allocates nothing. */
Locale language_choose(const char *query_value, const char *cookie_header,
                       const char *accept_language);
