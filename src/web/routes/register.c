#include "app/find.h"
#include "base/translatable.h"
#include "view/register/register_pages.h"
#include "web/page_reply.h"

#include <string.h>

static gboolean read_filter(const Request *request, RegisterFilter *filter, GError **error)
{
    const char *text = request_query(request, "q");
    *filter = (RegisterFilter){
        .text = text && text[strspn(text, " ")] ? text : NULL,
        .cursor = request_query(request, "cursor"),
    };
    const char *const facets[] = {"tier", "reachability", "capability"};
    for (size_t i = 0; i < G_N_ELEMENTS(facets); i++) {
        if (!request_query(request, facets[i]))
            continue;
        if (filter->facet)
            return fail(error, ERROR_INPUT,
                        N_("give only one of tier, reachability and capability"));
        filter->facet = facets[i];
        filter->value = request_query(request, facets[i]);
    }
    return TRUE;
}

static Reply *register_page(Request *request, GError **error)
{
    RegisterFilter filter;
    if (!read_filter(request, &filter, error))
        return NULL;
    g_autoptr(json_t) context = register_list_context(request->app, &filter, error);
    return context ? page_reply(request, "register", N_("MCP Trust register"), context, error)
                   : NULL;
}

const Route register_page_route = {
    .method = "GET",
    .pattern = REGISTER_PATH,
    .summary = "The MCP Trust register; takes q, cursor, and tier, reachability or capability",
    .answer = register_page,
    .is_page = TRUE,
    .is_slow = TRUE,
    .is_exported = TRUE,
};

static Reply *server_page(Request *request, GError **error)
{
    App *app = request->app;
    g_autoptr(Entry) entry = find_public_entry(app, request_parameter(request, "id"), error);
    g_autoptr(json_t) context = entry ? register_server_context(app, entry, error) : NULL;
    if (!context)
        return NULL;
    member_set(context, "title_is_name", json_true());
    return page_reply(request, "register-server", entry_name(entry), context, error);
}

const Route register_server_page_route = {
    .method = "GET",
    .pattern = REGISTER_PATH "/{id}",
    .summary = "An MCP server's tools, findings and changes",
    .answer = server_page,
    .is_page = TRUE,
    .is_slow = TRUE,
    .is_exported = TRUE,
};

static Reply *server_document(Request *request, GError **error)
{
    App *app = request->app;
    g_autoptr(Entry) entry = find_public_entry(app, request_parameter(request, "id"), error);
    g_autoptr(json_t) document = entry ? register_server_document(app, entry, error) : NULL;
    return document ? reply_json(document) : NULL;
}

const Route register_server_route = {
    .method = "GET",
    .pattern = "/v1/entries/{id}/register",
    .summary = "An MCP server's rating, tools, findings and changes",
    .answer = server_document,
    .is_slow = TRUE,
};
