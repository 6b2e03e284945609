/* How to register with this registry, for the page that people read and the index that programs
 * read. */
#pragma once

#include "app/app.h"

/* The caller unrefs. */
json_t *submission_instructions(const App *app);
