/* Allowed servers that have no server.json, as rows of the MCP registry API. */
#pragma once

#include "app/lookup/lookup.h"
#include "store/server_version_store.h"

/* Those that the query takes, as server_versions_page() gives its own, with `target`, whose verdict
 * is the row's. The query's limit does not apply. The caller unrefs. */
MUST_CHECK json_t *allowed_server_versions(App *app, const Policy *policy,
                                           const VersionQuery *query, GError **error);
