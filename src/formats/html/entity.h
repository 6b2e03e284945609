/* HTML's character references. */
#pragma once

#include <glib.h>

/* Appends what the reference at `*cursor`, an ampersand, stands for, and moves past it. An
 * ampersand that starts no reference stands for itself. */
void entity_append(GString *out, const char **cursor, const char *end);
