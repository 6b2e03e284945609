/* HTML from the files in resources/templates/, in a subset of Mustache with no way to skip
 * escaping:
 *
 *     {{name}} {{a.b}} {{.}}   a value, escaped; looked up from the innermost section outward
 *     {{name|filter}}          see template_filters.h: date, time, age, count, tenths, href, uri...
 *     {{#name}}...{{/name}}    for each element of a list, or once unless null, false or empty;
 *                              the number 0 counts as a value
 *     {{^name}}...{{/name}}    otherwise
 *     {{>file}} {{>*name}}     another template, named here or by a value
 *     {{!comment}}
 *     [[Seen {{at|age}}]]      text to translate, with any values and markup; see catalogue.h
 */
#pragma once

#include "base/json.h"
#include "view/locale.h"

typedef struct {
    Instant now;
    GTimeZone *zone;
    Locale locale;
    gboolean is_stopped; /* the page is a file, which may be read at any later time */
    json_t *dates;       /* an object that keeps those already translated, or NULL */
} TemplateClock;

/* `name` has no folder or ending: "entry". */
MUST_CHECK gboolean template_render(GString *out, const char *name, const json_t *context,
                                    const TemplateClock *clock, GError **error);

/* The same for the steps that template_parse() gave. */
MUST_CHECK gboolean template_render_steps(GString *out, const GArray *steps, const json_t *context,
                                          const TemplateClock *clock, GError **error);
