#include "web/route.h"

#include "app/find.h"
#include "base/message.h"
#include "base/text.h"
#include "store/entry_store.h"
#include "web/page_reply.h"

#include <libmicrohttpd_on_demand.h>
#include <string.h>

/* The length of the pattern's fixed text when it matches, else -1. A {name} takes the rest of its
 * segment, apart from any fixed ending. Its decoded value goes into `parameters`, unless NULL. */
static int match(const char *pattern, const char *path, json_t *parameters)
{
    int fixed = 0;
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return -1;
            fixed++;
            continue;
        }
        const char *name_end = strchr(pattern, '}');
        size_t ending = strcspn(name_end + 1, "/");
        size_t segment = strcspn(path, "/");
        if (segment <= ending)
            return -1;
        if (parameters) {
            g_autofree char *name = g_strndup(pattern + 1, (gsize)(name_end - pattern - 1));
            g_autofree char *value = g_uri_unescape_segment(path, path + segment - ending, NULL);
            member_set_text(parameters, name, value ? value : "?");
        }
        pattern = name_end + 1;
        path += segment - ending;
    }
    return *path ? -1 : fixed;
}

const Route *route_find(const char *method, const char *path)
{
    if (text_equal(method, "HEAD"))
        method = "GET";
    const Route *best = NULL;
    int most_fixed = -1;
    for (const Route *const *route = routes; *route; route++) {
        const char *pattern = (*route)->pattern;
        /* Most differ at once. */
        if (*path && pattern[1] != path[1] && pattern[1] != '{')
            continue;
        int fixed = match(pattern, path, NULL);
        if (fixed > most_fixed && text_equal((*route)->method, method)) {
            most_fixed = fixed;
            best = *route;
        }
    }
    return best;
}

gboolean route_is_public_read(const Route *route)
{
    return route && !route->is_private && text_equal(route->method, "GET");
}

/* Takes the message `detail`. */
static Reply *failure(Request *request, unsigned status, json_t *detail, gboolean as_page)
{
    g_autoptr(json_t) context = json_pack("{s:o}", "detail", detail);
    /* The page's own links must not repeat the address of a hidden entry. */
    Request from_home = *request;
    from_home.path = "/";
    Reply *page =
        as_page && !request->is_for_export
            ? page_reply(&from_home, "error", MHD_get_reason_phrase_for(status), context, NULL)
            : NULL;
    if (!page)
        return reply_problem(status, message_text(detail));
    page->status = status;
    return page;
}

/* No credentials are allowed, so any header may be. */
static Reply *allow_other_origins(void)
{
    Reply *reply = reply_text("text/plain", "");
    reply->status = MHD_HTTP_NO_CONTENT;
    reply_set_header(reply, "Access-Control-Allow-Origin", "*");
    reply_set_header(reply, "Access-Control-Allow-Methods", "GET, HEAD");
    reply_set_header(reply, "Access-Control-Allow-Headers", "Authorization, Content-Type, *");
    reply_set_header(reply, "Access-Control-Max-Age", "86400");
    return reply;
}

/* NULL unless the address has a route once its final slashes are gone. */
static Reply *redirect_without_slash(const Request *request)
{
    g_autoptr(GString) location = g_string_new(request->path);
    while (location->len > 1 && location->str[location->len - 1] == '/')
        g_string_truncate(location, location->len - 1);
    if (text_equal(location->str, request->path) || !route_find(request->method, location->str))
        return NULL;
    const char *name;
    json_t *value;
    json_object_foreach(request->query, name, value) {
        g_autofree char *escaped = g_uri_escape_string(name, NULL, FALSE);
        url_add_parameter(location, escaped, json_string_value(value));
    }
    Reply *reply = reply_redirect(location->str);
    reply->status = MHD_HTTP_PERMANENT_REDIRECT; /* which keeps the method and the body */
    return reply;
}

static Reply *answer_without_route(Request *request)
{
    Reply *redirect = redirect_without_slash(request);
    if (redirect)
        return redirect;
    if (text_equal(request->method, "OPTIONS") &&
        route_is_public_read(route_find("GET", request->path)))
        return allow_other_origins();
    g_autoptr(json_t) methods = json_array();
    for (const Route *const *route = routes; *route; route++)
        if (match((*route)->pattern, request->path, NULL) >= 0 &&
            !json_list_has(methods, (*route)->method))
            json_array_append_new(methods, json_string((*route)->method));
    if (json_array_size(methods) == 0) {
        const char *accepted = request_header(request, "accept");
        return failure(request, MHD_HTTP_NOT_FOUND, json_string("there is nothing at this address"),
                       accepted && strstr(accepted, "text/html"));
    }
    if (json_list_has(methods, "GET"))
        json_array_append_new(methods, json_string("HEAD"));
    g_autofree char *allowed = json_list_join(methods, ", ");
    Reply *reply =
        reply_problem(MHD_HTTP_METHOD_NOT_ALLOWED, "this address does not take that method");
    reply_set_header(reply, "Allow", allowed);
    return reply;
}

/* When a rename showed two entries to be one, the addresses of the second lead to the first. */
static Reply *redirect_duplicate(Request *request, const Route *route)
{
    const char *id = request_parameter(request, "id");
    g_autoptr(Entry) entry = NULL;
    if (!id || !entry_store_get(request->app->store, id, &entry, NULL) || !entry ||
        !entry_claim(entry, "same_as"))
        return NULL;
    g_autoptr(Entry) original =
        find_public_entry(request->app, entry_claim(entry, "same_as"), NULL);
    if (!original || !text_equal(entry->hidden_via, "duplicate"))
        return NULL;
    g_autofree char *escaped = g_uri_escape_string(original->id, NULL, FALSE);
    g_autoptr(GString) location = g_string_new(route->pattern);
    g_string_replace(location, "{id}", escaped, 1);
    return strchr(location->str, '{') ? NULL : reply_redirect(location->str);
}

static Reply *answer_error(Request *request, const Route *route, const GError *error)
{

    ErrorCode code = error ? error_code(error) : ERROR_UNAVAILABLE;
    Reply *redirect = code == ERROR_NOT_FOUND ? redirect_duplicate(request, route) : NULL;
    if (redirect)
        return redirect;
    if (code != ERROR_UNAVAILABLE)
        return failure(request, status_for_error(code), error_message(error), route->is_page);

    /* The cause may name a path or a host of ours, so it goes to the log alone. */
    app_notice(request->app, "%s %s: %s", route->method, route->pattern,
               error ? error->message : "no reply");
    return failure(request, status_for_error(code),
                   json_string("the registry could not answer; try again shortly"), route->is_page);
}

Reply *route_answer(Request *request)
{
    const Route *route = route_find(request->method, request->path);
    if (!route)
        return answer_without_route(request);

    g_autoptr(json_t) parameters = request->parameters = json_object();
    match(route->pattern, request->path, parameters);
    g_autoptr(GError) error = NULL;
    Reply *reply = route->answer(request, &error);
    if (!reply)
        reply = answer_error(request, route, error);
    request->parameters = NULL;
    return reply;
}
