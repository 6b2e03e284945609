/* One route as an OpenAPI operation. Its summary, path parameters, security and usual refusals come
 * from the Route. The rest is under "METHOD PATTERN" in the `operations` of resources/openapi/:
 *
 *     name: getEntry           its operationId
 *     about: TEXT
 *     query: {q: SCHEMA}       optional, unless the name ends in !
 *     path: {number: SCHEMA}   in place of the one in `path_parameters`
 *     body: SCHEMA             JSON; `body?` when it may be left out
 *     200: SCHEMA              JSON; or "200 text/csv: SCHEMA", or "204: none"
 *     problems: 403 409        beyond the usual ones
 *
 * A page needs none of it. Schemas are written as shorthand.h says. */
#pragma once

#include "web/route.h"

/* `source` is those files, merged. The caller unrefs each result. */
json_t *operation_describe(const Route *route, const json_t *source);

/* The replies that operations refer to, by name. */
json_t *operation_shared_responses(const json_t *source);
