/* The methodology's section on heat. */
#include "base/language.h"
#include "base/translatable.h"
#include "rules/skills/eligibility.h"
#include "rules/skills/heat.h"
#include "rules/skills/risk.h"
#include "rules/skills/series.h"
#include "rules/skills/skill_state.h"
#include "rules/skills/usage.h"
#include "view/sections.h"

static json_t *momentum_method(void)
{
    json_t *windows = json_array(), *measures = json_array();
    for (size_t i = 0; i < WINDOW_COUNT; i++)
        json_array_append_new(windows, json_pack("{s:i, s:i}", "days", momentum_windows[i].days,
                                                 "percent", momentum_windows[i].percent));
    for (const MomentumMeasure *measure = momentum_measures; measure->label; measure++) {
        json_t *anchors = json_array();
        for (size_t i = 0; i < WINDOW_COUNT; i++)
            json_array_append_new(anchors, json_integer(measure->anchors[i]));
        json_array_append_new(measures, json_pack("{s:s, s:i, s:o}", "label", measure->label,
                                                  "percent", measure->percent, "anchors", anchors));
    }
    return json_pack("{s:o, s:o, s:i}", "windows", windows, "measures", measures, "slack_hours",
                     (int)(WINDOW_SLACK_SECONDS / HOUR_SECONDS));
}

static json_t *usage_method(void)
{
    json_t *actions = json_array();
    for (const UsageAction *action = usage_actions; action->name; action++)
        json_array_append_new(
            actions, json_pack("{s:s, s:i}", "label", action->label, "weight", action->weight));
    return json_pack("{s:o, s:i, s:i, s:i}", "actions", actions, "anchor", USAGE_ANCHOR, "most",
                     USAGE_PER_VISITOR_A_DAY, "bits", VISITOR_BITS);
}

static json_t *risk_method(void)
{
    json_t *severities = json_array();
    for (int severity = SEVERITY_COUNT - 1; severity >= 0; severity--)
        json_array_append_new(severities,
                              json_pack("{s:s, s:i}", "name", severity_name((Severity)severity),
                                        "points", risk_points((Severity)severity)));
    return json_pack("{s:o, s:i}", "severities", severities, "maximum", RISK_MAX_DEDUCTION);
}

static json_t *readiness_method(const Settings *settings)
{
    Requirements requirements = requirements_from(settings);
    json_t *languages = json_array();
    for (guint i = 0; i < requirements.language_count; i++)
        json_array_append_new(languages, json_string(language_name(requirements.languages[i])));
    return json_pack("{s:s, s:s, s:i, s:o, s:b, s:s, s:s}", "min_entries",
                     settings_text(settings, "ranking.min_entries"), "max_entries",
                     settings_text(settings, "ranking.max_entries"), "min_quality",
                     requirements.min_quality, "languages", languages, "needs_source",
                     requirements.needs_source, "sla_hours",
                     settings_text(settings, "ranking.sla_hours"), "timezone",
                     settings_text(settings, "site.timezone"));
}

static json_t *build(App *app)
{
    /* The explanation of a skill about which nothing is known is the list of signals itself. */
    g_autoptr(Entry) blank = entry_new("");
    RuleContext context = app_rule_context(app);
    g_autoptr(json_t) heat = heat_explain(blank, &context);
    json_t *method = json_pack("{s:s, s:O, s:i, s:i, s:i, s:i}", "version", HEAT_VERSION, "signals",
                               member_get(heat, "signals"), "memory_days", HEAT_MEMORY_DAYS,
                               "half_life_days", FRESHNESS_HALF_LIFE_DAYS, "source_percent",
                               FRESHNESS_SOURCE_PERCENT, "breadth_anchor", BREADTH_ANCHOR);
    member_set(method, "momentum", momentum_method());
    member_set(method, "usage", usage_method());
    member_set(method, "quality", quality_explain(&(QualityInput){0}));
    member_set(method, "risk", risk_method());
    member_set(method, "readiness", readiness_method(app->settings));
    return method;
}

const MethodSection heat_method = {"heat", N_("The heat ranking of skills"), 50, "method-heat",
                                   build};
