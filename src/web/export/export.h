/* The public site and its data as static files, made by asking the routes. */
#pragma once

#include "app/app.h"

/* `api_url` is where the ranking page asks for the Live ranking; NULL selects site.url's, or else
 * that of whichever host serves the files. Gives {files, bytes, removed, api_url, ranking: {id,
 * generated_at} or null}. The caller unrefs. */
MUST_CHECK json_t *export_site(App *app, const char *folder, const char *api_url, GError **error);
