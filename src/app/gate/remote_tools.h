/* Asks a project's remote server for its tools.
 *
 * A configuration may name any variable and any host, so a variable is read only if whoever runs
 * the gate has granted it to that server's origin. */
#pragma once

#include "app/app.h"
#include "app/gate/project.h"

/* From a list of "NAME=https://host" to an object from names to lists of origins. The caller
 * unrefs. */
MUST_CHECK json_t *grants_parse(const json_t *given, GError **error);

/* Adds the tools to the pin, with their findings and tier; or else sets `unread`. */
void remote_tools_read(const App *app, const Scanner *scanner, const json_t *grants, Use *use);
