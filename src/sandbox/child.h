/* The child's side of a sandbox. */
#pragma once

#include "sandbox/parser.h"

/* Call it first in main(). In a process that a sandbox started, it answers requests with the
 * NULL-ended `table` and never returns; in any other it does nothing. */
void child_serve_if_started(char **argv, const Parser *const *table);
