/* The read side of the MCP registry API v0.1. */
#include "base/text.h"
#include "view/registry_rows.h"
#include "web/route.h"

enum {
    DEFAULT_LIMIT = 30,
    MAX_LIMIT = 100,
};

static VersionQuery query_for_version(const Request *request, const char *version)
{
    gboolean is_latest = text_equal(version, "latest");
    return (VersionQuery){
        .include_deleted = text_equal(request_query(request, "include_deleted"), "true"),
        .version = is_latest ? NULL : version,
        .only_latest = is_latest,
    };
}

/* Takes `rows`. */
static Reply *reply_list(json_t *rows, const char *next_cursor)
{
    g_autoptr(json_t) list =
        json_pack("{s:o, s:{s:I, s:s*}}", "servers", rows, "metadata", "count",
                  (json_int_t)json_array_size(rows), "nextCursor", next_cursor);
    return reply_json(list);
}

/* VS Code sends a cursor back unencoded, so it holds nothing that a query gives a meaning to:
 * it is percent-encoded, with ! for the percent sign. */
static char *cursor_write(const char *place)
{
    return g_strdelimit(g_uri_escape_string(place, "/:", FALSE), "%", '!');
}

static char *cursor_read(const char *cursor)
{
    g_autofree char *escaped = g_strdelimit(g_strdup(cursor), "!", '%');
    g_autofree char *place = g_uri_unescape_string(escaped, NULL);
    return g_utf8_make_valid(place ? place : cursor, -1);
}

static int newest_first(gconstpointer a, gconstpointer b)
{
    Instant times[2];
    const json_t *rows[] = {*(json_t *const *)a, *(json_t *const *)b};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        times[i] = member_instant(member_get(member_get(rows[i], "_meta"), OFFICIAL_META_KEY),
                                  "publishedAt");
    return (times[0] < times[1]) - (times[0] > times[1]);
}

/* Versions that were published in the same second stand in falling order of their text. */
static json_t *by_newest(const json_t *rows)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (size_t i = json_array_size(rows); i-- > 0;)
        g_ptr_array_add(order, json_array_get(rows, i));
    g_ptr_array_sort(order, newest_first);
    json_t *sorted = json_array();
    for (guint i = 0; i < order->len; i++)
        json_array_append(sorted, order->pdata[i]);
    return sorted;
}

static Reply *list_servers(Request *request, GError **error)
{
    VersionQuery query = query_for_version(request, request_query(request, "version"));
    query.name_part = request_query(request, "search");
    const char *given = request_query(request, "cursor");
    g_autofree char *after = given ? cursor_read(given) : NULL;
    query.cursor = after;
    /* A time's + arrives as a space when a client leaves it unencoded. */
    g_autofree char *since = g_strdup(request_query(request, "updated_since"));
    query.updated_since = since ? g_strdelimit(since, " ", '+') : NULL;
    query.include_deleted |= since != NULL;
    int limit;
    if (!request_limit(request, DEFAULT_LIMIT, MAX_LIMIT, &limit, error))
        return NULL;

    query.limit = limit + 1;
    json_t *rows = registry_rows(request->app, &query, error);
    if (!rows)
        return NULL;
    if (json_array_remove(rows, (size_t)limit) != 0)
        return reply_list(rows, NULL);
    const json_t *last = member_get(json_array_get(rows, (size_t)limit - 1), "server");
    g_autofree char *place = registry_cursor_after(last);
    g_autofree char *cursor = cursor_write(place);
    return reply_list(rows, cursor);
}

const Route registry_servers_route = {
    "GET",
    "/v0.1/servers",
    "MCP servers, a row for each version; takes limit, cursor, search, version, updated_since and "
    "include_deleted",
    list_servers,
    .is_slow = TRUE,
};

static Reply *get_versions(Request *request, GError **error)
{
    const char *version = request_parameter(request, "version");
    const char *space = request_parameter(request, "namespace");
    g_autofree char *name =
        g_strconcat(space ? space : "", space ? "/" : "", request_parameter(request, "name"), NULL);
    VersionQuery query = query_for_version(request, version);
    query.name = name;
    g_autoptr(json_t) rows = registry_rows(request->app, &query, error);
    if (!rows)
        return NULL;
    if (json_array_size(rows) == 0)
        return fail_null(error, ERROR_NOT_FOUND, "no public server has that name%s",
                         version ? " and version" : "");
    return version ? reply_json(json_array_get(rows, 0)) : reply_list(by_newest(rows), NULL);
}

const Route registry_versions_route = {"GET", "/v0.1/servers/{name}/versions",
                                       "Every version of a server", get_versions};
const Route registry_version_route = {"GET", "/v0.1/servers/{name}/versions/{version}",
                                      "One version of a server, or the latest", get_versions};

/* Some proxies decode the %2F in a name. */
const Route registry_split_versions_route = {"GET", "/v0.1/servers/{namespace}/{name}/versions",
                                             "The same, with the name's slash unencoded",
                                             get_versions};
const Route registry_split_version_route = {
    "GET", "/v0.1/servers/{namespace}/{name}/versions/{version}",
    "The same, with the name's slash unencoded", get_versions};
