/* Currency figures in a page's visible text. */
#pragma once

#include <glib.h>

/* The first amount with a currency's sign, code or name beside it, such as "$20", "19,99 €",
 * "USD 5" or "99元", on one line and short; NULL if there is none. `text` is valid UTF-8.
 * The caller frees. */
char *price_find(const char *text);
