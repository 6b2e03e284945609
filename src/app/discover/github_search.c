#include "app/discover/discover.h"
#include "base/clock.h"
#include "base/text.h"
#include "collect/sources/github_api.h"
#include "record/claims.h"

enum {
    PAGE_SIZE = 100,
    LAST_PAGE = 10, /* GitHub gives no more of one search */
};

/* Results come by stars, most first. Past GitHub's limit a further search takes up from the stars
 * of the last one seen. */
typedef struct {
    Discovery *discovery;
    Survey survey;
    const char *kind;
    gint64 last_stars;
    gboolean has_more;
} Search;

static void take_repository(Search *search, const json_t *item)
{
    search->last_stars = member_integer(item, "stargazers_count", 0);
    g_autoptr(json_t) claims = json_pack("{ss}", "kind", search->kind);
    if (member_is_true(item, "archived") || member_is_true(item, "private") ||
        member_is_true(item, "disabled") ||
        !claims_offer(claims, "repo", member_text(item, "full_name")))
        return;
    claims_offer(claims, "name", member_text(item, "name"));
    claims_offer(claims, "description", member_text(item, "description"));
    claims_offer(claims, "homepage", member_text(item, "homepage"));
    discovery_add(search->discovery, claims, member_text(claims, "repo"));
}

static gboolean read_page(Search *search, const char *query, int page, GError **error)
{
    g_autofree char *encoded = url_part(query);
    g_autofree char *path =
        g_strdup_printf("/search/repositories?q=%s&sort=stars&order=desc&per_page=%d&page=%d",
                        encoded, PAGE_SIZE, page);
    g_autoptr(json_t) reply = github_get(&search->survey, path, error);
    if (!reply)
        return FALSE;
    const json_t *items = member_get(reply, "items");
    if (!json_is_array(items))
        return survey_fail_shape(error);
    for (size_t i = 0; i < json_array_size(items); i++)
        take_repository(search, json_array_get(items, i));
    if (member_is_true(reply, "incomplete_results"))
        discovery_note_problem(search->discovery,
                               "GitHub's search timed out on page %d, so some may be missing",
                               page);
    search->has_more = json_array_size(items) > 0 && !discovery_is_full(search->discovery) &&
                       member_integer(reply, "total_count", 0) > (gint64)page * PAGE_SIZE;
    return TRUE;
}

/* Takes the `stars:` qualifier out of a query, and gives the fewest stars that it allowed.
 * The caller frees. */
static char *without_stars(const char *query, gint64 *fewest)
{
    g_autoptr(GRegex) qualifier =
        g_regex_new("(?:^|\\s)stars:(>=|>)?(\\d*)\\S*", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    *fewest = 0;
    if (g_regex_match(qualifier, query, 0, &match)) {
        g_autofree char *comparison = g_match_info_fetch(match, 1);
        g_autofree char *number = g_match_info_fetch(match, 2);
        *fewest = MIN(g_ascii_strtoll(number, NULL, 10), G_MAXINT) + text_equal(comparison, ">");
    }
    return g_regex_replace_literal(qualifier, query, -1, 0, "", 0, NULL);
}

static gboolean read_all(Search *search, const char *given, GError **error)
{
    gint64 fewest = 0, most = G_MAXINT64;
    g_autofree char *terms = without_stars(given, &fewest);
    g_autofree char *query = g_strdup(given);
    while (most >= fewest) {
        for (int page = 1; page <= LAST_PAGE; page++) {
            if (!read_page(search, query, page, error))
                return FALSE;
            if (!search->has_more)
                return TRUE;
        }
        if (search->last_stars >= most) {
            discovery_note_problem(search->discovery,
                                   "more repositories have %s stars than GitHub will list; narrow "
                                   "the query, for instance with created:",
                                   text_count(most).text);
            /* Stars that lie outside the range asked for would never lead to an end. */
            if (search->last_stars > most)
                return TRUE;
        }
        most = MIN(search->last_stars, most - 1);
        g_free(query);
        query = g_strdup_printf("%s stars:%" G_GINT64_FORMAT "..%" G_GINT64_FORMAT, terms, fewest,
                                most);
    }
    return TRUE;
}

static gboolean search_github(Discovery *discovery, const char *argument, GError **error)
{
    g_autofree char *query = g_utf8_make_valid(
        argument ? argument : settings_text(discovery->app->settings, "discover.github_query"), -1);
    Search search = {
        discovery, {&discovery->fetcher, clock_now()}, discovery_guess_kind(discovery, query)};
    if (text_equal(search.kind, KIND_SKILL))
        return fail(error, ERROR_INPUT,
                    "a search finds repositories, not skills; read those of one with "
                    "skills:OWNER/REPO, or give --kind agent");
    g_autoptr(GError) cause = NULL;
    if (read_all(&search, query, &cause))
        return TRUE;
    if (json_array_size(discovery->found) == 0)
        return fail(error, ERROR_UNAVAILABLE, "cannot search GitHub: %s", cause->message);
    discovery_note_problem(discovery, "the search ended early: %s", cause->message);
    return TRUE;
}

const Discoverer github_discoverer = {
    "github",
    "github:QUERY",
    "Repositories that GitHub's search finds",
    search_github,
};
