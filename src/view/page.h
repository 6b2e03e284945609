/* Whole pages, in the site's layout. */
#pragma once

#include "app/app.h"

typedef struct {
    const char *label;
    const char *path;
    int order;
    gboolean in_footer;
} NavLink;

extern const NavLink *const nav_links[];

/* A line shown at the top of every page while something is amiss. */
typedef struct {
    char *(*text)(App *app); /* NULL when all is well; the caller frees */
} PageNotice;

extern const PageNotice *const page_notices[];

/* Renders a template inside the layout. `context` gains "site", and may name a "stylesheet" and a
 * "script" in resources/static/, and the "section" (a NavLink's path) that the page belongs to.
 * The content security policy allows no inline style or script. The caller unrefs. */
MUST_CHECK GBytes *page_render(App *app, const char *template_name, const char *title,
                               json_t *context, GError **error);
