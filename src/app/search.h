/* The one search of the site, the console, the API, the MCP server and the command line. */
#pragma once

#include "app/app.h"
#include "store/entry_query.h"

/* Readies a query whose text a person typed. A text of only spaces is none. If a look-up would
 * answer for the text, its entry comes first. `store` is the app's, or a copy of its past. */
MUST_CHECK gboolean search_prepare(App *app, Store *store, EntryQuery *query, GError **error);
