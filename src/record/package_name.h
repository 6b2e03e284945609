/* The names of packages, as their registries compare them. */
#pragma once

#include <glib.h>

/* Lower case, with each run of `-`, `_` and `.` as one hyphen: PEP 503. The caller frees. */
char *pypi_normal_name(const char *name);

/* Of the name in "name@rest" or "@scope/name@rest". */
size_t npm_name_length(const char *text);
