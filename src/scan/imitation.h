/* Names that are made to be misread as better-known ones. */
#pragma once

#include <glib.h>

/* Whether a word of `text` is one of the NULL-ended, lower-case `names` with two neighbouring
 * letters swapped, one doubled or undoubled, or letters put for others that look like them. Other
 * slips are left alone, since they are often the names of honest packages. */
gboolean text_imitates(const char *text, size_t length, char *const *names);
