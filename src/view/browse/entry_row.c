#include "view/browse/entry_row.h"

#include "base/message.h"
#include "base/text.h"
#include "rules/entry_document.h"
#include "rules/register/register.h"
#include "rules/register/tier.h"
#include "rules/search/naming.h"
#include "rules/skills/skill_state.h"
#include "rules/sources/advisories.h"
#include "rules/trust.h"
#include "store/read_memory.h"
#include "view/browse/sparkline.h"
#include "view/entry_verdict.h"

enum {
    NAME_CHARACTERS = 80,
    CATEGORY_CHARACTERS = 40,
    DESCRIPTION_CHARACTERS = 130,
};

json_t *category_label(const char *category)
{
    return json_short_text(category, CATEGORY_CHARACTERS);
}

json_t *mark_saying(json_t *message, const char *tone)
{
    json_t *mark = json_object();
    member_set_message(mark, "label", message);
    member_set_text(mark, "tone", tone);
    return mark;
}

json_t *mark_new(const char *label, const char *tone)
{
    return mark_saying(json_text(label), tone);
}

static json_t *verification_mark(const Entry *entry, const RuleContext *rules)
{
    StatusLook look = checks_look(entry, rules).look;
    return text_equal(look.tone, "unknown") ? NULL : mark_new(look.label, look.tone);
}

json_t *register_mark(const Entry *entry)
{
    const RegisterTerm *tier = register_term(register_tiers, register_tier_of(entry));
    return tier ? mark_new(tier->label, tier->tone) : NULL;
}

json_t *scan_mark(const Entry *entry)
{
    const LatestScan *scan = skill_latest_scan(entry);
    if (!scan->stored)
        return NULL;
    if (skill_has_finding(entry, SEVERITY_HIGH))
        return mark_new(N_("Serious findings"), "bad");
    if (!scan->is_complete)
        return mark_new(N_("Scanned in part"), "unknown");
    return scan->has_findings ? mark_new(N_("Lesser findings"), "warn")
                              : mark_new(N_("No findings"), "good");
}

static void add_mark(json_t *marks, json_t *mark)
{
    if (mark)
        json_array_append_new(marks, mark);
}

json_t *standing_marks(const Entry *entry)
{
    json_t *marks = json_array();
    if (entry->decided_state == STATE_VERIFIED)
        add_mark(marks, mark_new(N_("Identity confirmed"), "good"));
    if (entry->decided_state == STATE_LEGACY)
        add_mark(marks, mark_new(N_("Legacy"), "warn"));
    g_autoptr(json_t) warnings = entry_warnings(entry);
    for (size_t i = 0; i < json_array_size(warnings); i++)
        add_mark(marks, mark_saying(member_message(json_array_get(warnings, i), "title"), "warn"));
    return marks;
}

static json_t *all_marks(const Entry *entry, const RuleContext *rules)
{
    json_t *marks = standing_marks(entry);
    add_mark(marks, verification_mark(entry, rules));
    add_mark(marks, register_mark(entry));
    add_mark(marks, scan_mark(entry));
    g_autoptr(json_t) advisories = entry_advisories(entry);
    if (json_array_size(advisories) > 0)
        add_mark(marks, mark_new(N_("Known advisories"), "warn"));
    return marks;
}

static const char *label_unless_agent(const char *kind)
{
    if (text_equal(kind, KIND_MCP))
        return N_("MCP server");
    return text_equal(kind, KIND_SKILL) ? N_("Skill") : NULL;
}

json_t *entry_heading(const Entry *entry)
{
    g_autofree char *publisher =
        text_equal(entry_kind(entry), KIND_AGENT) ? NULL : entry_publisher(entry);
    return json_pack("{s:s, s:o, s:o, s:s?}", "id", entry->id, "name",
                     json_short_text(entry_title(entry), NAME_CHARACTERS), "publisher",
                     json_text(publisher), "kind_label", label_unless_agent(entry_kind(entry)));
}

static json_t *make_row(App *app, const Entry *entry, GError **error)
{
    gboolean is_measured = trust_is_measured(entry);
    json_t *trend = is_measured ? sparkline_of(app->store, entry->id, error) : json_null();
    if (!trend)
        return NULL;

    RuleContext rules = app_rule_context(app);
    Trust trust = trust_of(entry);
    json_t *row = entry_heading(entry);
    member_set(row, "marks", all_marks(entry, &rules));
    if (entry_is_denied(app, entry, NULL))
        json_array_insert_new(member_get(row, "marks"), 0, mark_new(N_("Do not use it"), "bad"));
    member_set(row, "trend", trend);
    member_set(row, "is_scorable", json_boolean(trust.is_scored));
    member_set_text(row, "grade", trust.grade->letter);
    member_set(row, "repo", json_short_text(entry_own_repo(entry), NAME_CHARACTERS));
    member_set(row, "description",
               json_short_text(entry_claim(entry, "description"), DESCRIPTION_CHARACTERS));
    member_set(row, "category", category_label(entry_claim(entry, "category")));
    member_set(row, "trust", is_measured ? json_real(trust.score) : NULL);
    member_set(row, "ceiling",
               is_measured ? json_real(trust_assuming(entry, unknown_signals(entry)).score) : NULL);
    member_set(row, "health", is_measured ? json_real(health_of(entry)) : NULL);
    member_set(row, "observed_at", json_instant(entry_observed_at(entry)));
    return row;
}

json_t *entry_row(App *app, const Entry *entry, json_t *credits, GError **error)
{
    if (entry_credit(entry) && !json_list_has(credits, entry_credit(entry)))
        json_array_append_new(credits, json_text(entry_credit(entry)));
    json_t *known = read_memory_notes(app->store, "rows");
    if (!known)
        return make_row(app, entry, error);
    if (!member_get(known, entry->id))
        member_set(known, entry->id, make_row(app, entry, error));
    return json_copy(member_get(known, entry->id));
}
