/* One version of a server in the MCP registry's terms. */
#pragma once

#include "base/json.h"

/* A claim, {server, status, published_at, updated_at, is_latest}: a server.json as it was given,
 * and what its registry said of it. The last three are null when no registry did. It replaces any
 * earlier row for the same version. */
#define TOPIC_SERVER_VERSION "server_version"

#define STATUS_ACTIVE "active"
#define STATUS_DEPRECATED "deprecated"
#define STATUS_DELETED "deleted"

/* Where the official registry puts its own data in a row's _meta. */
#define OFFICIAL_META_KEY "io.modelcontextprotocol.registry/official"
