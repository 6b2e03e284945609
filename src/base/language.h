/* Which language a short text is in, judged by its script and its commonest words. */
#pragma once

#include "base/json.h"

/* Our tag for a tag or name as people write it: "zh_TW" gives "zh-Hant" and "English" gives "en".
 * "zh" stands for Chinese in either script. NULL for a language that cannot be checked. */
const char *language_tag(const char *written);

/* "Traditional Chinese". `tag` is one that language_tag gives. */
const char *language_name(const char *tag);

/* Every tag, joined by commas. The caller frees. */
char *language_tags_joined(void);

/* Whether a sentence or more could be in the language. Text too short to tell neighbours apart,
 * such as Chinese in characters that both scripts share, fits each of them. */
gboolean language_fits(const char *tag, const char *text);

/* The same for a title, which in any language may be just a name in Latin letters. */
gboolean language_fits_title(const char *tag, const char *title);

/* The tags that `text` fits, the likeliest first. The caller unrefs. */
json_t *languages_fitting(const char *text);
