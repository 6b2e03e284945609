/* Reduces a rule's pattern to something that Vectorscan compiles quickly and seldom matches. */
#pragma once

#include <glib.h>

/* A pattern over bytes that matches somewhere in every line which the UTF-8 `pattern` matches. It
 * is the rarest stretch of each alternative that has no gap such as `.{0,80}`; gaps are what make
 * Vectorscan's automata large. The caller frees. */
char *factor_of(const char *pattern);
