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

typedef struct {
    json_t *tools; /* NULL when they could not be listed */
    char *instructions, *digest;
    GPtrArray *findings; /* of Finding, or NULL */
    TierRisk tier;
    char *unread; /* why there are no tools */
} ToolListing;

/* `server` is as it is configured. The caller frees. */
ToolListing *remote_tools_read(const App *app, const Scanner *scanner, const json_t *grants,
                               const json_t *server);
void tool_listing_free(ToolListing *listing);
