/* Rows of the MCP registry API v0.1. */
#pragma once

#include "app/app.h"
#include "store/server_version_store.h"

/* [{server, _meta}], each server as it was given, with the registry's data and ours beside it.
 * Under registry.only_allowed, what the policy does not allow is left out and does not count
 * towards the limit. The caller unrefs. */
MUST_CHECK json_t *registry_rows(App *app, const VersionQuery *query, GError **error);

/* The cursor of the page that follows this server.json. The caller frees. */
char *registry_cursor_after(const json_t *server);
