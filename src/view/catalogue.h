/* Translations, from the JSON files in resources/locales/TAG/, each an object by English text.
 *
 * Rules, the record and the API speak English, so a sentence is translated when it is shown. One
 * that was made by printf is recognised by its format, and its translation names the parts:
 *
 *     "checked %s ago by %s": "{2} 於 {1|t}前檢查"
 *
 * {2} is the second part as it is, and {1|t} is the first, translated in its turn. A conversion
 * other than %s matches only a number. Of two formats that match, the wordier wins. Text that
 * matches none is tried in pieces, split at semicolons, colons and commas.
 */
#pragma once

#include "view/locale.h"

#include <glib.h>

/* The translation of exactly this text, or NULL. It lives as long as the program. */
const char *catalogue_find(Locale locale, const char *english);

/* Text that has no translation comes back as it is. The caller frees. */
char *catalogue_translate(Locale locale, const char *english);
