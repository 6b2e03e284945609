#include "app/register/history.h"
#include "base/message.h"
#include "base/text.h"
#include "base/visible_text.h"
#include "rules/register/register.h"
#include "rules/register/tier.h"
#include "rules/register/tool_list.h"
#include "rules/search/naming.h"
#include "view/difference.h"
#include "view/entry_verdict.h"
#include "view/register/register_pages.h"

#include <string.h>

enum {
    HISTORY_LISTS = 10,
    SHOWN_TOOLS = 500,
};

gboolean register_covers(const Entry *entry)
{
    return text_equal(entry_kind(entry), KIND_MCP) || register_state(entry)->is_inspected;
}

static json_t *rating_of(App *app, const Entry *entry)
{
    RuleContext context = app_rule_context(app);
    return axis_describe(&register_axis, entry, &context);
}

static json_t *term_of(const RegisterTerm *terms, const json_t *rating, const char *key)
{
    return register_term_json(register_term(terms, member_text(rating, key)));
}

json_t *register_summary(App *app, const Entry *entry)
{
    json_t *rating = rating_of(app, entry);
    g_autofree char *publisher = entry_publisher(entry);
    json_t *summary = json_pack(
        "{s:s, s:s, s:s?, s:s?, s:o?, s:o?, s:o?, s:o?}", "id", entry->id, "name",
        entry_name(entry), "description", entry_claim(entry, "description"), "endpoint",
        entry_claim(entry, "endpoint"), "tier_term", term_of(register_tiers, rating, "tier"),
        "reachability_term", term_of(register_reachabilities, rating, "reachability"),
        "posture_term", term_of(register_postures, rating, "auth_posture"), "register", rating);
    member_set_text(summary, "title", entry_title(entry));
    member_set_text(summary, "publisher", publisher);
    member_set_text(summary, "registry_name", entry_claim(entry, "registry_name"));
    member_set(summary, "is_denied", json_boolean(entry_is_denied(app, entry, NULL)));
    return summary;
}

json_t *register_server_document(App *app, const Entry *entry, GError **error)
{
    if (!register_covers(entry))
        return fail_null_with(error, ERROR_NOT_FOUND,
                              message_new(N_("[not_a_server] %s is not an MCP server"), entry->id));
    const json_t *listing = register_listing(entry)->stored;
    g_autoptr(json_t) details = NULL;
    if (!inspection_details(app, listing, &details, error))
        return NULL;
    json_t *history = inspection_history(app, entry, HISTORY_LISTS, error);
    if (!history)
        return NULL;
    return json_pack("{s:s, s:o?, s:O?, s:O?, s:O?, s:O?, s:o}", "id", entry->id, "register",
                     rating_of(app, entry), "instructions", member_get(details, "instructions"),
                     "tools", member_get(details, "tools"), "capability_evidence",
                     member_get(details, "capabilities"), "poisoning",
                     member_get(details, "poisoning"), "history", history);
}

json_t *register_visible(const char *text)
{
    g_autofree char *shown = text ? visible_text(text, strlen(text), SPACES_PLAIN) : NULL;
    return json_text(shown);
}

static json_t *tool_row(const json_t *tool, const json_t *evidence)
{
    const char *name = member_text(tool, "name");
    json_t *powers = json_array();
    for (size_t i = 0; i < json_array_size(evidence); i++) {
        if (text_equal(member_text(json_array_get(evidence, i), "tool"), name))
            json_array_append(powers, json_array_get(evidence, i));
    }
    return json_pack("{s:o, s:o, s:b, s:o}", "tool_name", register_visible(name), "text",
                     register_visible(member_text(tool, "description")), "claims_read_only",
                     member_is_true(member_get(tool, "annotations"), "readOnlyHint"), "powers",
                     powers);
}

static json_t *count_beyond(size_t count, size_t shown)
{
    return count > shown ? json_integer((json_int_t)(count - shown)) : NULL;
}

static void add_tools(json_t *context, const json_t *document)
{
    const json_t *tools = member_get(document, "tools");
    json_t *rows = json_array();
    for (size_t i = 0; i < MIN(json_array_size(tools), SHOWN_TOOLS); i++)
        json_array_append_new(
            rows, tool_row(json_array_get(tools, i), member_get(document, "capability_evidence")));
    member_set(context, "tools", rows);
    member_set(context, "has_tools", json_boolean(json_array_size(tools) > 0));
    member_set(context, "more_tools", count_beyond(json_array_size(tools), SHOWN_TOOLS));
}

json_t *register_change_row(const json_t *change)
{
    g_autoptr(GArray) spans = tool_change_spans(change);
    const char *kind = member_text(change, "change");
    return json_pack("{s:o, s:o, s:b, s:b, s:o}", "tool_name",
                     register_visible(member_text(change, "tool")), "path",
                     register_visible(member_text(change, "path")), "is_added",
                     text_equal(kind, "added"), "is_removed", text_equal(kind, "removed"),
                     "difference", difference_context(spans));
}

static void add_history(json_t *context, json_t *history)
{
    for (size_t i = 0; i < json_array_size(history); i++) {
        json_t *item = json_array_get(history, i), *rows = json_array();
        const json_t *changes = member_get(item, "changes");
        for (size_t j = 0; j < json_array_size(changes); j++)
            json_array_append_new(rows, register_change_row(json_array_get(changes, j)));
        member_set(item, "rows", rows);
    }
    json_object_set(context, "history", history);
    member_set(context, "has_history", json_boolean(json_array_size(history) > 0));
}

json_t *register_server_context(App *app, const Entry *entry, GError **error)
{
    g_autoptr(json_t) document = register_server_document(app, entry, error);
    if (!document)
        return NULL;
    json_t *context = register_summary(app, entry);
    member_set_text(context, "section", REGISTER_PATH);
    member_set_text(context, "stylesheet", "register.css");
    member_set(context, "instructions", register_visible(member_text(document, "instructions")));
    member_set(context, "all_findings", json_or_null(member_get(document, "poisoning")));
    member_set(context, "has_findings",
               json_boolean(json_array_size(member_get(document, "poisoning")) > 0));
    member_set(context, "releases", releases_context(app, entry));
    add_tools(context, document);
    add_history(context, member_get(document, "history"));
    return context;
}
