/* Whole pages, in the site's layout. */
#pragma once

#include "app/app.h"
#include "base/translatable.h"
#include "view/locale.h"

typedef struct {
    const char *label;
    const char *path;
    int order;
    gboolean in_footer;
} NavLink;

extern const NavLink *const nav_links[];

/* A line shown at the top of every page while something is amiss. */
typedef struct {
    json_t *(*message)(App *app); /* NULL when all is well; the caller unrefs */
} PageNotice;

extern const PageNotice *const page_notices[];

typedef struct {
    const char *template_name;
    const char *title; /* English, which is translated unless the context has "title_is_name" */
    Locale locale;
    const char *language_url; /* this page in another language, once its tag is appended */
    gboolean is_copy;         /* of a static export */
} PageSetting;

/* Renders a template inside the layout. `context` gains "site" and "page". It may have a
 * "title_message" to show in place of the title. It may name a "stylesheet" and a "script" in
 * resources/static/, a "page_description", and the "section" (a NavLink's path) that the page
 * belongs to. The content security policy allows no inline style or script. The caller unrefs. */
MUST_CHECK GBytes *page_render(App *app, const PageSetting *setting, json_t *context,
                               GError **error);
