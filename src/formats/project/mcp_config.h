/* The files in which editors and assistants are told of MCP servers. */
#pragma once

#include "formats/project/secrets.h"

/* An object from names to servers as they are configured, secrets included. The caller unrefs. */
MUST_CHECK json_t *mcp_config_read(const char *text, GError **error);

typedef struct {
    const char *path;                                  /* within the folder that an editor opens */
    json_t *(*read)(const char *text, GError **error); /* gives what mcp_config_read() does */
} McpConfigFile;

extern const McpConfigFile mcp_config_files[]; /* ended by {0} */

/* NULL for a local server. Borrowed. */
const char *mcp_config_url(const json_t *server);

/* Every member of the server, without its secrets. The caller unrefs. */
json_t *mcp_config_masked(const json_t *server, Secrets *secrets);

/* The package that a local server runs through npx, uvx or their like, as manifest.h describes it,
 * or NULL. The caller unrefs. */
json_t *mcp_config_package(const json_t *server);

/* Whether what it fetches, a package or an image, can change while its command stays the same. */
gboolean mcp_config_is_floating(const json_t *server);

/* By what a registry would know a masked server: npm:NAME, pypi:NAME, or its URL without query or
 * credentials. NULL when there is none, or a secret is part of it. The caller frees. */
char *mcp_config_target(const json_t *masked);

/* When a package such as mcp-remote stands in for a remote server, the target is that server, and
 * this is the package. Otherwise NULL. The caller frees. */
char *mcp_config_bridge(const json_t *masked);
