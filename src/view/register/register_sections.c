/* The register on an entry's page, and in the methodology. */
#include "app/register/inspection.h"
#include "base/translatable.h"
#include "formats/mcp/message.h"
#include "rules/register/capability.h"
#include "rules/register/tier.h"
#include "scan/tools/structure.h"
#include "view/register/register_pages.h"
#include "view/sections.h"

static gboolean build_entry(App *app, const Entry *entry, json_t **context,
                            G_GNUC_UNUSED GError **error)
{
    *context = register_covers(entry) ? register_summary(app, entry) : NULL;
    return TRUE;
}

static void explain(const json_t *context, json_t *lines)
{
    const json_t *rating = member_get(context, "register");
    if (!rating) {
        lines_add(lines, "MCP Trust register: not inspected");
        return;
    }
    const char *reachability = member_text(rating, "reachability");
    lines_add(lines, "MCP Trust register: %s; %s on %s", member_text(rating, "tier"),
              reachability ? reachability : "last inspected",
              instant_date(member_instant(rating, "inspected_at")).text);
    json_array_append(lines, member_get(rating, "tier_reason"));
    if (member_text(rating, "cause"))
        lines_add(lines, "Cause: %s", member_text(rating, "cause"));
    if (member_is_true(rating, "listing_is_old"))
        lines_add(lines, "The tier rests on the tool list of %s",
                  instant_date(member_instant(rating, "listed_at")).text);
    lines_add(lines, "Auth posture: %s", member_text(rating, "auth_posture"));
    g_autofree char *capabilities = json_list_join(member_get(rating, "capabilities"), ", ");
    if (*capabilities)
        lines_add(lines, "Dangerous capabilities: %s", capabilities);
    const json_t *rules = member_get(rating, "poisoning");
    for (size_t i = 0; i < json_array_size(rules); i++)
        lines_add(lines, "Poisoning, %s: %s", member_text(json_array_get(rules, i), "severity"),
                  member_text(json_array_get(rules, i), "message"));
}

const EntrySection register_section = {
    .name = "register",
    .order = 20,
    .template_name = "entry-register",
    .build = build_entry,
    .explain = explain,
};

static json_t *terms_json(const RegisterTerm *terms)
{
    json_t *list = json_array();
    for (; terms->name; terms++)
        json_array_append_new(list, register_term_json(terms));
    return list;
}

static json_t *build_method(App *app)
{
    json_t *capabilities = json_array(), *rules = json_array();
    for (int i = 0; i < CAPABILITY_COUNT; i++)
        json_array_append_new(capabilities,
                              json_pack("{s:s, s:s}", "name", capability_definitions[i].name,
                                        "meaning", capability_definitions[i].meaning));
    for (const StructureRule *rule = structure_rules; rule->id; rule++)
        json_array_append_new(rules,
                              json_pack("{s:s, s:s, s:s}", "rule", rule->id, "severity",
                                        severity_name(rule->severity), "message", rule->message));
    json_t *limits =
        json_pack("{s:i, s:i, s:i, s:i, s:i, s:i}", "mebibytes", (int)(MCP_MAX_BYTES >> 20),
                  "values", MCP_MAX_VALUES, "depth", MCP_MAX_DEPTH, "pages", MCP_MAX_PAGES, "items",
                  MCP_MAX_ITEMS, "seconds", (int)inspection_target(app->settings).total_seconds);
    return json_pack("{s:s, s:I, s:o, s:o, s:o, s:o, s:o, s:o}", "version", REGISTER_VERSION,
                     "hours", (json_int_t)settings_integer(app->settings, "register.period_hours"),
                     "tiers", terms_json(register_tiers), "reachabilities",
                     terms_json(register_reachabilities), "postures", terms_json(register_postures),
                     "capabilities", capabilities, "rules", rules, "limits", limits);
}

const MethodSection register_method = {
    "register", N_("MCP Trust register"), 40, "method-register", build_method,
};
