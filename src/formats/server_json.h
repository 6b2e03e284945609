/* server.json, the MCP registry's description of a server. */
#pragma once

#include "record/package.h"
#include "record/server_version.h"

/* Reads a server.json, or a registry's row {server, _meta}, as the body of a TOPIC_SERVER_VERSION
 * row. Only what identifies it is checked, since registries hold rows of many schema versions. The
 * caller unrefs. */
MUST_CHECK json_t *server_version_read(json_t *given, GError **error);

/* The claims of the entry for a server. What the server lacks is JSON null, so that it replaces
 * what an earlier version said. The caller unrefs. */
json_t *server_claims(const json_t *server);

/* Appends to a list of CLAIM_TARGETS those of the server that it lacks. */
void server_add_targets(const json_t *server, json_t *targets);

/* Of Package: its packages and images, with the versions that it gives. The caller unrefs. */
GPtrArray *server_packages(const json_t *server);
