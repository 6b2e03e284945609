/* The filters of templates:
 *
 *     date     3 May 2026, in the site's time zone
 *     time     3 May 2026, 18:35 (Asia/Taipei)
 *     age      213 days ago; the date, where the clock is stopped
 *     count    1,234,567
 *     tenths   62.5
 *     percent  64% for 0.64
 *     t        our own text or message in the reader's language; never for a stranger's words
 *     known    a category or description, translated if base/translations.h has it
 *     source   where evidence came from, by its usual name
 *     short    the first twelve digits of a digest
 *     plural   {{n|plural:entry:entries}} gives the first word when n is 1
 *     list     the strings of a list, joined by commas
 *     json     indented JSON
 *     uri      percent-encoded, for one part of a path or query
 *     href     an http or https URL, or a path on this site; anything else gives "#"
 *
 * The first six give "unknown" for null, and all follow the reader's language.
 */
#pragma once

#include "view/template.h"

/* The value as text, not yet escaped. `argument` follows the colon, or is NULL. The caller frees.
 */
typedef char *(*TemplateFilter)(const json_t *value, const char *argument,
                                const TemplateClock *clock);

/* NULL when there is none. An empty name gives the value as it is. */
TemplateFilter template_filter_named(const char *name);
