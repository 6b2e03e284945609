/* A tool's parameters as JSON Schema, from the ways in which source code gives them. Names, types,
 * choices and every description are kept; bounds are not. The caller unrefs each result. */
#pragma once

#include "formats/outline/value.h"

/* From JSON Schema, a Zod schema or its like, a bare object of those, or a Pydantic model. */
json_t *schema_of_value(Evaluator *evaluator, Value value);

/* From the parameters of a Python function. */
json_t *schema_of_function(Evaluator *evaluator, Value value);
