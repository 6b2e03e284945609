/* One version of an MCP server, from a file or a sync, into its entry. */
#pragma once

#include "app/import.h"

/* `body` comes from server_version_read(). The entry's claims follow its latest version, and it is
 * hidden while every version is deleted. What is older than the stored version changes nothing. */
MUST_CHECK gboolean take_server_version(Import *import, json_t *body, const char *place,
                                        GError **error);
