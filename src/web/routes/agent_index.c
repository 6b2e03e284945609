/* What this registry is, for a program that has only its address. */
#include "app/publish.h"
#include "store/publication_store.h"
#include "view/submissions/instructions.h"
#include "web/route.h"

static json_t *describe_routes(void)
{
    json_t *list = json_array();
    for (const Route *const *route = routes; *route; route++)
        if (!(*route)->is_page && !(*route)->is_private)
            json_array_append_new(list,
                                  json_pack("{s:s, s:s, s:s?}", "method", (*route)->method, "path",
                                            (*route)->pattern, "summary", (*route)->summary));
    return list;
}

static Reply *answer(Request *request, GError **error)
{
    App *app = request->app;
    json_t *keys = public_keys_list(app->store, error);
    if (!keys)
        return NULL;

    g_autoptr(json_t) index = json_object();
    member_set_text(index, "name", settings_text(app->settings, "site.name"));
    member_set_text(index, "url", settings_text(app->settings, "site.url"));
    member_set_text(index, "description",
                    "A trust registry for AI agents, MCP servers and agent skills.");
    member_set(index, "software",
               json_pack("{s:s, s:s}", "name", "Assay", "version", ASSAY_VERSION));
    member_set(index, "methods", method_versions());
    member_set(index, "submissions", submission_instructions(app));
    member_set(index, "routes", describe_routes());

    member_set_printf(index, "openapi_url", "%s/openapi.json", app_site_url(app));
    member_set(index, "public_keys", keys);
    return reply_json(index);
}

const Route agent_index_route = {
    .method = "GET",
    .pattern = "/.well-known/agent-index.json",
    .summary = "This registry's routes, methods and public keys, and how to submit to it",
    .answer = answer,
    .is_exported = TRUE,
};
