/* Which licence a text or a few words name. */
#pragma once

#include <glib.h>

/* Whether a file's name is that of a licence: LICENSE, COPYING.md and the like. */
gboolean license_is_file_name(const char *name);

/* The SPDX id of a licence's full text; else LICENSE_PROPRIETARY or LICENSE_CUSTOM. */
const char *license_from_text(const char *text, size_t length);

/* For a field such as "mit", "Apache 2.0" or "MIT OR Apache-2.0": its SPDX form, or the words
 * themselves. NULL when they only point at a file. The caller frees. */
char *license_from_words(const char *words);
