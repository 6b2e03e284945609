/* The tools that give verdicts. */
#include "app/search.h"
#include "formats/project/configured.h"
#include "formats/project/declarations.h"
#include "formats/project/server.h"
#include "mcp/brief.h"
#include "mcp/tool_runs.h"
#include "rules/entry_document.h"
#include "store/entry_query.h"

enum {
    DEFAULT_RESULTS = 5,
    MAX_SERVERS = 100,
};

json_t *tool_check(App *app, const Policy *policy, const json_t *arguments, GError **error)
{
    Question question = {member_text(arguments, "target"), member_text(arguments, "kind")};
    return lookup_answer(app, policy, &question, error);
}

json_t *tool_search(App *app, const Policy *policy, const json_t *arguments, GError **error)
{
    EntryQuery query = {.text = member_text(arguments, "query"),
                        .kind = member_text(arguments, "kind"),
                        .cursor = member_text(arguments, "cursor"),
                        .sort = SORT_MATCH,
                        .limit = (int)member_number(arguments, "limit", DEFAULT_RESULTS)};
    if (!search_prepare(app, app->store, &query, error))
        return NULL;
    g_autofree char *next_cursor = NULL;
    g_autoptr(GPtrArray) found = entry_query_page(app->store, &query, &next_cursor, error);
    if (!found)
        return NULL;
    RuleContext context = app_rule_context(app);
    json_t *entries = json_array();
    for (guint i = 0; i < found->len; i++) {
        g_autoptr(json_t) entry = entry_document(found->pdata[i], &context);
        g_autoptr(json_t) ruling = public_ruling(policy, entry, context.now);
        json_array_append_new(entries, brief_entry(entry, ruling));
    }
    return with_notice(json_pack("{s:o, s:s?}", "entries", entries, "next_cursor", next_cursor));
}

static json_t *bare_verdict(const json_t *answer)
{
    return json_pack("{s:O?, s:O, s:o}", "id", member_get(answer, "id"), "verdict",
                     member_get(answer, "verdict"), "reasons", brief_reasons(answer));
}

static json_t *column_for(const json_t *answer)
{
    if (!member_get(answer, "id"))
        return bare_verdict(answer);
    const json_t *entry = member_get(answer, "entry");
    json_t *column = brief_entry(entry, answer);
    member_set(column, "trust_breakdown",
               json_or_null(member_get(member_get(entry, "trust"), "breakdown")));
    return column;
}

json_t *tool_compare(App *app, const Policy *policy, const json_t *arguments, GError **error)
{
    const json_t *targets = member_get(arguments, "targets");
    g_autoptr(json_t) entries = json_array();
    for (size_t i = 0; i < json_array_size(targets); i++) {
        Question question = {json_string_value(json_array_get(targets, i)), .with_entry = TRUE};
        g_autoptr(json_t) answer = lookup_answer(app, policy, &question, error);
        if (!answer)
            return NULL;
        json_array_append_new(entries, column_for(answer));
    }
    return with_notice(json_pack("{s:O}", "entries", entries));
}

/* It repeats nothing of the server, whose URL and arguments may hold secrets. */
static json_t *judge_server(App *app, const Policy *policy, const json_t *server, GError **error)
{
    const CommandFolders nowhere = {MARK_OUTSIDE, MARK_OUTSIDE, MARK_OUTSIDE};
    g_autoptr(Configured) configured = configured_read(server, TRUE, &nowhere);
    g_autoptr(json_t) deciding = launch_answer(app, policy, configured->launch,
                                               &(Question){server_url(server), KIND_MCP}, error);
    if (!deciding)
        return NULL;
    json_t *item = bare_verdict(deciding);
    member_set_text(item, "matched_by", member_text(deciding, "matched_by"));
    return item;
}

/* An object from names to servers, of any client's JSON. The caller unrefs. */
static json_t *servers_in(const char *config, GError **error)
{
    static const ClientFile any_client = {"", HOLDS_SERVERS, .is_common = TRUE};
    g_autoptr(Declarations) all = declarations_read(&any_client, "mcp.json", config, error);
    json_t *servers = all ? json_object() : NULL;
    for (guint i = 0; all && i < all->items->len; i++) {
        const Declaration *declaration = all->items->pdata[i];
        if (declaration->kind == ITEM_SERVER)
            json_object_set(servers, declaration->label, declaration->config);
    }
    return servers;
}

json_t *tool_check_config(App *app, const Policy *policy, const json_t *arguments, GError **error)
{
    g_autoptr(json_t) servers = servers_in(member_text(arguments, "config"), error);
    if (!servers)
        return NULL;
    if (json_object_size(servers) == 0 || json_object_size(servers) > MAX_SERVERS)
        return fail_null(error, ERROR_INPUT, "the configuration must name from 1 to %d servers",
                         MAX_SERVERS);
    g_autoptr(json_t) items = json_array();
    PolicyVerdict worst = POLICY_ALLOW;
    const char *name;
    json_t *server;
    json_object_foreach(servers, name, server) {
        json_t *item = judge_server(app, policy, server, error);
        if (!item)
            return NULL;
        member_set(item, "untrusted", json_pack("{s:o}", "name", untrusted_text(name)));
        json_array_append_new(items, item);
        PolicyVerdict verdict;
        if (policy_verdict_parse(member_text(item, "verdict"), &verdict))
            worst = MAX(worst, verdict);
    }
    return with_notice(
        json_pack("{s:s, s:O}", "verdict", policy_verdict_name(worst), "servers", items));
}
