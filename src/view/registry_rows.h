/* Rows of the MCP registry API v0.1. */
#pragma once

#include "app/app.h"
#include "store/server_version_store.h"

/* [{server, _meta}], each server as it was given, with the registry's data and ours beside it. The
 * caller unrefs. */
MUST_CHECK json_t *registry_rows(App *app, const VersionQuery *query, GError **error);
