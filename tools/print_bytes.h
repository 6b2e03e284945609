/* For the programs that the build runs to write tables as C source. */
#pragma once

#include <stddef.h>

/* Defines `const char NAME[]`, aligned for any type. */
void print_bytes(const char *name, const void *bytes, size_t size);
