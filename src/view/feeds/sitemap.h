/* The sitemap: the site's own pages, then a page for each public entry. */
#pragma once

#include "app/app.h"

#include <stdio.h>

enum {
    SITEMAP_WHOLE = 0
};

/* SITEMAP_WHOLE gives every address when one file may hold them, and otherwise an index of the
 * parts, which count from 1. `pages` is a list of paths. ERROR_NOT_FOUND when there is no such
 * part, or no site.url to make addresses from. */
MUST_CHECK gboolean sitemap_write(App *app, const json_t *pages, gint64 part, FILE *out,
                                  GError **error);
