#include "app/find.h"
#include "base/translatable.h"
#include "view/register/register_pages.h"
#include "web/page_reply.h"

static Reply *register_page(Request *request, GError **error)
{
    RegisterFilter filter = {request_query(request, "q"),
                             .cursor = request_query(request, "cursor")};
    for (int facet = 0; facet < REGISTER_FACETS; facet++)
        filter.chosen[facet] = request_query(request, register_facet_names[facet]);
    g_autoptr(json_t) context = register_list_context(request->app, &filter, error);
    return context ? page_reply(request, "register", N_("MCP Trust register"), context, error)
                   : NULL;
}

const Route register_page_route = {
    .method = "GET",
    .pattern = REGISTER_PATH,
    .summary = "The MCP Trust register; takes q, tier, reachability, capability and cursor",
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
