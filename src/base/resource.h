/* The files under resources/, which are compiled into the program. */
#pragma once

#include <glib.h>

/* The NUL-ended content of a file such as "static/site.css", or NULL. It lives as long as the
 * program. `length` may be NULL. */
const char *resource_get(const char *path, size_t *length);

/* The names in a folder such as "migrations", sorted. The caller frees. */
GStrv resource_list(const char *folder);
