/* The ranking of skills: its pages and its API. */
#include "app/paging.h"
#include "app/skills/rankings.h"
#include "base/translatable.h"
#include "view/skills/ranking_page.h"
#include "web/page_reply.h"

enum {
    RANKINGS_PER_PAGE = 30,
    MAX_RANKINGS_PER_PAGE = 200,
};

/* A cursor is the last rank that was sent. */
static gboolean read_view(const Request *request, RankingView *view, GError **error)
{
    const char *cursor = request_query(request, "cursor");
    *view = (RankingView){request->path, request_query(request, "q"),
                          request_query(request, "category")};
    return paging_read_number(cursor, &view->after, error);
}

static Reply *live_page(Request *request, GError **error)
{
    RankingView view;
    g_autoptr(json_t) ranking =
        read_view(request, &view, error) ? ranking_live(request->app, error) : NULL;
    g_autoptr(json_t) context = ranking ? ranking_page(request->app, ranking, &view, error) : NULL;
    return context ? page_reply(request, "skills", SKILLS_TITLE, context, error) : NULL;
}

const Route skills_page_route = {"GET",
                                 SKILLS_PATH,
                                 "The Live ranking of skills; takes q, category and cursor",
                                 live_page,
                                 .is_page = TRUE,
                                 .is_slow = TRUE,
                                 .is_exported = TRUE};

static json_t *numbered_ranking(Request *request, GError **error)
{
    gint64 id;
    if (!g_ascii_string_to_signed(request_parameter(request, "number"), 10, 1, G_MAXINT64, &id,
                                  NULL))
        return fail_null(error, ERROR_NOT_FOUND,
                         N_("a ranking's id is the number of its publication"));
    return ranking_by_id(request->app, id, error);
}

static Reply *archived_page(Request *request, GError **error)
{
    RankingView view;
    g_autoptr(json_t) ranking =
        read_view(request, &view, error) ? numbered_ranking(request, error) : NULL;
    g_autoptr(json_t) context = ranking ? ranking_page(request->app, ranking, &view, error) : NULL;
    return context ? page_reply(request, "skills-archived", N_("From the archive of rankings"),
                                context, error)
                   : NULL;
}

const Route archived_ranking_route = {"GET",
                                      SKILLS_PATH "/archive/{number}",
                                      "One past ranking; takes q and cursor",
                                      archived_page,
                                      .is_page = TRUE,
                                      .is_slow = TRUE,
                                      .is_exported = TRUE};

static json_t *listed_rankings(Request *request, GError **error)
{
    int limit;
    if (!request_limit(request, RANKINGS_PER_PAGE, MAX_RANKINGS_PER_PAGE, &limit, error))
        return NULL;
    return rankings_list(request->app, request_query(request, "q"),
                         request_query(request, "cursor"), limit, error);
}

static Reply *archive_page(Request *request, GError **error)
{
    g_autoptr(json_t) context = listed_rankings(request, error);
    if (!context)
        return NULL;
    member_set_text(context, "section", SKILLS_PATH);
    member_set_text(context, "q", request_query(request, "q"));
    member_set(context, "has_rows",
               json_boolean(json_array_size(member_get(context, "rankings")) > 0));
    return page_reply(request, "skills-archive", N_("The archive of rankings"), context, error);
}

const Route archive_route = {"GET",
                             SKILLS_PATH "/archive",
                             "Past rankings; takes q and cursor",
                             archive_page,
                             .is_page = TRUE,
                             .is_slow = TRUE,
                             .is_costly = TRUE,
                             .is_exported = TRUE};

static Reply *get_rankings(Request *request, GError **error)
{
    g_autoptr(json_t) list = listed_rankings(request, error);
    return list ? reply_json(list) : NULL;
}

const Route rankings_route = {
    "GET",        "/v1/rankings",  "Rankings, newest first; takes q, limit and cursor",
    get_rankings, .is_slow = TRUE, .is_costly = TRUE};

/* The whole ranking unless a limit is given. */
static Reply *reply_ranking(Request *request, json_t *ranking, GError **error)
{
    RankingView view;
    int limit;
    if (!request_limit(request, G_MAXINT, G_MAXINT, &limit, error) ||
        !read_view(request, &view, error))
        return NULL;
    return ranking_narrow(request->app, ranking, &view, (size_t)limit, error) ? reply_json(ranking)
                                                                              : NULL;
}

static Reply *get_live(Request *request, GError **error)
{
    g_autoptr(json_t) ranking = ranking_live(request->app, error);
    return ranking ? reply_ranking(request, ranking, error) : NULL;
}

const Route live_ranking_route = {
    "GET", "/v1/rankings/live",
    "The Live ranking and its state; takes q, category, limit and cursor", get_live,
    .is_slow = TRUE};

static Reply *get_ranking(Request *request, GError **error)
{
    g_autoptr(json_t) ranking = numbered_ranking(request, error);
    return ranking ? reply_ranking(request, ranking, error) : NULL;
}

const Route ranking_route = {"GET", "/v1/rankings/{number}", "One ranking, present or archived",
                             get_ranking, .is_slow = TRUE};
