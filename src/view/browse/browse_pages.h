/* The contexts of the pages that list and compare entries. */
#pragma once

#include "app/app.h"

#define LEADERBOARD_PATH "/"
#define SEARCH_PATH "/search"
#define CATEGORIES_PATH "/categories"
#define COMPARE_PATH "/compare"
#define MOVERS_PATH "/movers"
#define CHANGES_PATH "/changes"

/* `parameters` are the texts of the address's query, and may be NULL. No list on the page is longer
 * than `rows`. The caller unrefs. */
typedef json_t *BrowsePage(App *app, const json_t *parameters, int rows, GError **error);

MUST_CHECK BrowsePage leaderboard_context, category_context, categories_context, search_context,
    compare_context, movers_context, changes_context;
