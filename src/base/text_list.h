/* A GPtrArray that owns its texts, as JSON and back. */
#pragma once

#include "base/json.h"

/* The caller unrefs. */
json_t *json_of_texts(const GPtrArray *texts);

/* Appends a copy of each string of the list. */
void json_texts_into(GPtrArray *texts, const json_t *list);
