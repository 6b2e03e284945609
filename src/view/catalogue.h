/* Translations, from the JSON files in resources/locales/TAG/, each an object by English text.
 *
 * Rules, the record and the API speak English, so a sentence is translated when it is shown. A
 * message with values (base/message.h) is found by its code, and its translation names the values:
 *
 *     "[checked] checked %p ago by %s": "{2} 於 {1|t}前檢查"
 *
 * {2} is the second value as it is, and {1|t} is the first, translated in its turn. Fixed phrases
 * that were joined by semicolons, colons or commas are translated one by one.
 */
#pragma once

#include "base/json.h"
#include "view/locale.h"

/* The translation of exactly this text, or NULL. It lives as long as the program. */
const char *catalogue_find(Locale locale, const char *english);

/* What has no translation comes back in English. The caller frees. */
char *catalogue_translate(Locale locale, const char *english);
char *catalogue_translate_message(Locale locale, const json_t *message);
