/* The short way in which resources/openapi/ writes schemas:
 *
 *     integer|null -- Why      string, integer, number, boolean, object, null or any, and a note
 *     allow|deny               any other word is itself
 *     $Entry  $Entry[]         a named schema, and a list of them
 *     integer{}                an object with any keys, and those values
 *     '{"type": "string"}'     JSON Schema itself
 *     [SCHEMA]                 a list
 *     name: SCHEMA             an object with these members and no others; `name?` may be missing.
 *                              (about) is its note, (with) adds the members of a named one, and
 *                              (others) is the schema of whatever else it may hold
 */
#pragma once

#include "base/json.h"

/* `named` has the short forms by name, for (with). The caller unrefs. */
json_t *shorthand_expand(const json_t *shorthand, const json_t *named);

/* A reference to #/components/SECTION/NAME. The caller unrefs. */
json_t *component_reference(const char *section, const char *name);
