/* The filters of templates:
 *
 *     date     3 May 2026, in the site's time zone
 *     time     3 May 2026, 18:35 (Asia/Taipei)
 *     age      213 days ago
 *     count    1,234,567
 *     tenths   62.5
 *     percent  64% for 0.64
 *     list     the strings of a list, joined by commas
 *     json     indented JSON
 *     uri      percent-encoded, for one part of a path or query
 *     href     an http or https URL, or a path on this site; anything else gives "#"
 *
 * The first six give "unknown" for null.
 */
#pragma once

#include "view/template.h"

/* The value as text, not yet escaped; NULL when there is no such filter. An empty name gives the
 * value as it is. The caller frees. */
char *template_filter(const char *name, const json_t *value, const TemplateClock *clock);
