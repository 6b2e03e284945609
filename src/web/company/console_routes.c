/* Decisions and uses, in the console and for scripts. */
#include "app/company/decisions.h"
#include "app/company/uses.h"
#include "app/paging.h"
#include "base/message.h"
#include "base/text.h"
#include "base/translatable.h"
#include "view/company/allowlist.h"
#include "view/company/assessment.h"
#include "web/admin/bearer.h"
#include "web/admin/frame.h"

enum {
    PAGE_SIZE = 50,
    LARGEST_PAGE = 1000,
};

/* Takes `list`, which is NULL after an error. */
static json_t *page_of(const Request *request, const char *name, json_t *list, GError **error)
{
    g_autoptr(json_t) owned = list;
    gint64 offset = 0;
    int limit;
    if (!owned || !request_limit(request, PAGE_SIZE, LARGEST_PAGE, &limit, error) ||
        !paging_read_offset(request_query(request, "cursor"), &offset, error))
        return NULL;
    json_t *items = json_array();
    size_t end = MIN((size_t)offset + (size_t)limit, json_array_size(owned));
    for (size_t i = (size_t)offset; i < end; i++)
        json_array_append(items, json_array_get(owned, i));
    return json_pack("{s:o, s:I, s:o?}", name, items, "total", (json_int_t)json_array_size(owned),
                     "next_cursor", end < json_array_size(owned) ? json_sprintf("%zu", end) : NULL);
}

static json_t *read_decisions(Request *request, GError **error)
{
    gboolean include_ended = text_equal(request_query(request, "show"), "all");
    return page_of(request, "decisions", decisions_history(request->app, include_ended, error),
                   error);
}

static json_t *read_uses(Request *request, GError **error)
{
    const char *target = request_query(request, "target");
    if (target)
        return page_of(request, "uses", uses_of(request->app, target, error), error);
    UsesFilter filter;
    int limit;
    return uses_filter_parse(request_query(request, "show"), &filter, error) &&
                   request_limit(request, PAGE_SIZE, LARGEST_PAGE, &limit, error)
               ? uses_overview(request->app, filter, request_query(request, "cursor"), limit, error)
               : NULL;
}

static json_t *allowlist_links(App *app, GError **error)
{
    static const char *const clients[][2] = {{"claude", "Claude Code"},
                                             {"copilot", "Copilot, VS Code"},
                                             {"codex", "Codex"},
                                             {"gemini", "Gemini CLI"}};
    g_autoptr(json_t) links = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(clients); i++) {
        g_auto(Allowlist) allowlist = {0};
        if (!allowlist_write(app, clients[i][0], FALSE, &allowlist, error))
            return NULL;
        json_array_append_new(links, json_pack("{s:s, s:s, s:O}", "client", clients[i][0], "label",
                                               clients[i][1], "notes", allowlist.notes));
    }
    return g_steal_pointer(&links);
}

static json_t *build_decisions(Request *request, GError **error)
{
    g_autoptr(json_t) context = read_decisions(request, error);
    json_t *links = context ? allowlist_links(request->app, error) : NULL, *decision;
    if (!links)
        return NULL;
    member_set(context, "allowlists", links);
    size_t i;
    json_array_foreach(member_get(context, "decisions"), i, decision)
        decision_dress(decision);
    return g_steal_pointer(&context);
}

/* A target that means nothing, or several things, is answered beside the field that took it. */
static json_t *build_target(Request *request, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) context = read_uses(request, &cause);
    const char *target = request_query(request, "target");
    json_t *assessment =
        context && target ? assessment_of(request->app, target, NULL, &cause) : NULL;
    if (cause && (!target || error_code(cause) != ERROR_INPUT)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    if (!context)
        context = json_object();
    assessment_dress(assessment);
    member_set(context, "assessment", assessment);
    json_t *thing;
    size_t i;
    json_array_foreach(member_get(context, "things"), i, thing)
        verdict_dress(thing, member_text(thing, "code"));
    member_set_message(context, "problem", cause ? error_message(cause) : NULL);
    member_set_text(context, "asked", target);
    member_set(context, "has_rows",
               json_boolean(json_array_size(member_get(context, target ? "uses" : "things")) > 0));
    const char *shown = request_query(request, "show");
    member_set(context, "shows", json_pack("{s:b}", shown ? shown : "all", TRUE));
    return g_steal_pointer(&context);
}

static Reply *answer_decisions_page(Request *request, GError **error)
{
    return console_show(
        request, &(ConsolePage){"console-decisions", N_("Allowed and blocked"), build_decisions},
        error);
}

static Reply *answer_uses_page(Request *request, GError **error)
{
    return console_show(request, &(ConsolePage){"console-uses", N_("In use"), build_target}, error);
}

static Reply *answer_decisions(Request *request, GError **error)
{
    return bearer_answer(read_decisions, request, error);
}

static Reply *answer_uses(Request *request, GError **error)
{
    return bearer_answer(read_uses, request, error);
}

const Route console_decisions_route = {"GET", CONSOLE_PATH "/decisions",
                                       "What is allowed and blocked, in the console",
                                       answer_decisions_page, CONSOLE_ROUTE};

const Route console_uses_route = {"GET", CONSOLE_PATH "/uses",
                                  "What is in use and who has it, in the console", answer_uses_page,
                                  CONSOLE_ROUTE};

const Route admin_decisions_route = {"GET", "/v1/admin/decisions",
                                     "Allowances and blocks, newest first; takes show=all",
                                     answer_decisions, SCRIPT_ROUTE};

const Route admin_uses_route = {"GET", "/v1/admin/uses",
                                "Who has a target, or what is most used; takes target or show",
                                answer_uses, SCRIPT_ROUTE};
