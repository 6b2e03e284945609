/* From the server's addresses to files, and to links between files that work under any prefix. */
#pragma once

#include "base/json.h"

/* The file for an address such as "/agents/x" or "/?sort=health", or NULL when a static site cannot
 * hold it. Pages in a language other than English are in a folder named for it. The caller frees.
 */
char *site_file_for(const char *address);

/* A page's HTML for the file `name`, with its links made relative. The addresses that the site
 * should hold are appended to `found`. Other links and forms lead to `live_url`; without one, they
 * are disabled. The caller unrefs. */
GBytes *site_relink(GBytes *html, const char *name, const char *live_url, GPtrArray *found);
