#include "app/find.h"
#include "base/translatable.h"
#include "view/entry_page.h"
#include "view/sections.h"
#include "view/submissions/instructions.h"
#include "web/page_reply.h"

static Reply *entry_page(Request *request, GError **error)
{
    g_autoptr(Entry) entry =
        find_public_entry(request->app, request_parameter(request, "id"), error);
    g_autoptr(json_t) context = entry ? entry_page_context(request->app, entry, error) : NULL;
    return context ? page_reply(request, "entry", entry_name(entry), context, error) : NULL;
}

const Route entry_page_route = {
    "GET",      "/agents/{id}",  "The page of an entry of any kind",
    entry_page, .is_page = TRUE, .is_exported = TRUE,
};

static Reply *methodology(Request *request, GError **error)
{
    g_autoptr(json_t) context = json_pack("{s:s, s:o}", "section", "/methodology", "methods",
                                          method_sections_build(request->app));
    return page_reply(request, "methodology", N_("Methodology"), context, error);
}

const Route methodology_route = {
    "GET",       "/methodology",  "Every rule, from the constants that the code uses",
    methodology, .is_page = TRUE, .is_exported = TRUE,
};

static Reply *publishers(Request *request, GError **error)
{
    g_autoptr(json_t) context = submission_instructions(request->app);
    member_set_text(context, "server", settings_text(request->app->settings, "site.url"));
    member_set_text(context, "section", "/publishers");
    return page_reply(request, "publishers", N_("For publishers"), context, error);
}

const Route publishers_route = {
    "GET",      "/publishers",   "How to register, improve, re-run, dispute and withdraw an entry",
    publishers, .is_page = TRUE, .is_exported = TRUE,
};
