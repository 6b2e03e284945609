#include "base/translatable.h"
#include "view/browse/browse_pages.h"
#include "view/browse/facet.h"
#include "web/page_reply.h"

enum {
    MAX_PAGE_BYTES = 96 * 1000
};

typedef struct {
    const char *template_name;
    const char *title; /* unless the context has a "heading" */
    BrowsePage *build;
    int rows;
} ListPage;

static Reply *render(Request *request, const ListPage *page, int rows, GError **error)
{
    g_autoptr(json_t) context = page->build(request->app, request->query, rows, error);
    if (!context)
        return NULL;
    member_set_text(context, "stylesheet", "browse.css");
    member_set_text(context, "script", "browse.js");
    const char *heading = member_text(context, "heading");
    return page_reply(request, page->template_name, heading ? heading : page->title, context,
                      error);
}

/* A row of strangers' text can weigh ten times the usual. A page that comes out too heavy is made
 * again with fewer rows, and the rest move to the next. */
static Reply *reply_list(Request *request, const ListPage *page, GError **error)
{
    g_autoptr(Transaction) moment = store_begin_read(request->app->store, error);
    if (!moment)
        return NULL;
    for (int rows = page->rows;;) {
        g_autoptr(Reply) reply = render(request, page, rows, error);
        gsize size = reply ? g_bytes_get_size(reply->body) : 0;
        if (size <= MAX_PAGE_BYTES || rows == 1)
            return g_steal_pointer(&reply);
        double fitting = 0.9 * rows * MAX_PAGE_BYTES / (double)size;
        rows = MAX((int)fitting, 1);
    }
}

static Reply *leaderboard(Request *request, GError **error)
{
    return reply_list(
        request, &(ListPage){"browse-leaderboard", N_("Leaderboard"), leaderboard_context, 100},
        error);
}

const Route leaderboard_route = {
    "GET",       LEADERBOARD_PATH, "The leaderboard; takes the parameters of /search",
    leaderboard, .is_page = TRUE,  .is_exported = TRUE,
};

static Reply *search(Request *request, GError **error)
{
    return reply_list(request, &(ListPage){"browse-search", N_("Search"), search_context, 50},
                      error);
}

const Route search_route = {
    "GET",
    SEARCH_PATH,
    "Search; takes q, kind, category, state, grade, verification, tier, sort and cursor",
    search,
    .is_page = TRUE,
};

static Reply *categories(Request *request, GError **error)
{
    static const ListPage all = {"browse-categories", N_("Categories"), categories_context, 36};
    static const ListPage one = {"browse-leaderboard", NULL, category_context, 100};
    return reply_list(request, parameter_text(request->query, "category") ? &one : &all, error);
}

const Route categories_route = {
    "GET",      CATEGORIES_PATH, "The categories; with category, the leaderboard of one",
    categories, .is_page = TRUE, .is_exported = TRUE,
};

static Reply *compare(Request *request, GError **error)
{
    return reply_list(request, &(ListPage){"browse-compare", N_("Compare"), compare_context, 6},
                      error);
}

const Route compare_route = {
    "GET",   COMPARE_PATH,    "Up to four entries side by side; takes ids, with commas between",
    compare, .is_page = TRUE,
};

static Reply *movers(Request *request, GError **error)
{
    return reply_list(request, &(ListPage){"browse-movers", N_("Movers"), movers_context, 20},
                      error);
}

const Route movers_route = {
    "GET",  MOVERS_PATH,     "The largest recent rises and falls of trust; takes kind",
    movers, .is_page = TRUE, .is_exported = TRUE,
};

static Reply *changes(Request *request, GError **error)
{
    return reply_list(request, &(ListPage){"browse-changes", N_("Changes"), changes_context, 100},
                      error);
}

const Route changes_route = {
    "GET",   CHANGES_PATH,    "The log of changes; takes event and cursor",
    changes, .is_page = TRUE, .is_exported = TRUE,
};
