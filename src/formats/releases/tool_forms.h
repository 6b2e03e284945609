/* The forms in which the MCP SDKs, FastMCP and their like declare a tool. */
#pragma once

#include "formats/outline/value.h"

/* The parts of one declaration; any may be unknown. */
typedef struct {
    Value name, description, schema, options;
    Value function;  /* in Python, which gives whatever else is not said */
    Value server;    /* in Python, on which it is declared */
    const char *key; /* its name, when that is the key that holds it */
} Declaration;

/* FALSE when the value declares no tool. */
typedef gboolean (*Form)(Evaluator *evaluator, Value value, Declaration *declaration);

/* NULL for a site that has none. `is_loose` takes any object with a name, a description and
 * something like a schema, and nothing but objects. */
Form form_of_site(const Site *site, gboolean is_loose);

/* The Form of {name, description, inputSchema}. */
gboolean as_definition(Evaluator *evaluator, Value object, Declaration *declaration);

gboolean object_has_input_schema(const Expr *object);

/* The function that a site makes the answer to tools/list; unknown for any other site. */
Value list_handler(Value site);
