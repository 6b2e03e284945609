/* The OAuth metadata of an MCP server: RFC 9728, or RFC 8414 at its origin as in 2025-03-26. */
#pragma once

#include "collect/mcp/session.h"

/* {metadata_url, authorization_servers, scopes}, or NULL when the server publishes none.
 * `challenge` is its WWW-Authenticate header, or NULL. When that names metadata which cannot be
 * read, the two lists are null. No credentials are sent. The caller unrefs. */
json_t *oauth_discover(const McpTarget *target, const char *challenge);

/* A parameter of a WWW-Authenticate header, or NULL. The caller frees. */
char *challenge_parameter(const char *challenge, const char *name);
