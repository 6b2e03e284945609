/* From the server's addresses to files, and to links between files that work under any prefix. */
#pragma once

#include "base/json.h"
#include "view/locale.h"

/* The file for an address such as "/agents/x" or "/?sort=health", or NULL when a static site cannot
 * hold it. Pages in a language other than English are in a folder named for it. The caller frees.
 */
char *site_file_for(const char *address);

/* The address that asks for a page in that language. The caller frees. */
char *site_address_in(const char *address, Locale locale);

typedef struct {
    const char *name; /* of its file */
    Locale locale;
    const char *previous; /* the address of the list's page before this one, or NULL */
    const char *live_url; /* where other links and forms lead; with NULL, they are disabled */
    json_t *found; /* an object, which gains as keys the addresses that the site should hold */
    json_t *known_links; /* an object, in which one thread's calls keep what they worked out */
} SitePage;

/* A page's HTML with its links made relative. The caller unrefs. */
GBytes *site_relink(GBytes *html, const SitePage *page);
