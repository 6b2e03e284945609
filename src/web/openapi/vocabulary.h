/* The schemas that are made from the program's own tables, and so cannot drift from them. */
#pragma once

#include "base/json.h"

/* Adds them to an object of schemas by name. */
void vocabulary_add(json_t *schemas);
