/* Heat on a skill's page, and in `assay explain`. */
#include "app/skills/own_texts.h"
#include "base/language.h"
#include "base/text.h"
#include "base/translatable.h"
#include "record/repo.h"
#include "rules/skills/eligibility.h"
#include "rules/skills/heat.h"
#include "rules/skills/package.h"
#include "rules/skills/skill_state.h"
#include "view/behaviour_list.h"
#include "view/entry_verdict.h"
#include "view/local_time.h"
#include "view/sections.h"

#include <string.h>

#define SKILLS_FOLDER ".claude/skills"

/* Installing from this site gives the very bytes that were scanned, so that comes first. */
static char *install_command(const App *app, const Entry *entry)
{
    const char *site = settings_text(app->settings, "site.url");
    const char *repo = entry_own_repo(entry);
    g_autofree char *name = skill_folder_name(skill_latest_scan(entry)->name);
    if (site && !skill_download_obstacle(entry)) {
        g_autofree char *id = g_uri_escape_string(entry->id, NULL, FALSE);
        g_autofree char *url = g_strdup_printf("%s/skills/%s.zip", site, id);
        g_autofree char *quoted = g_shell_quote(url);
        return g_strdup_printf("curl -fsSLo %s.zip %s && mkdir -p " SKILLS_FOLDER
                               " && unzip %s.zip '%s/*' -d " SKILLS_FOLDER,
                               name, quoted, name, name);
    }
    if (!repo || skill_has_finding(entry, SEVERITY_CRITICAL))
        return NULL;
    g_autofree char *url = repo_url(repo);
    g_autofree char *quoted = g_shell_quote(url);
    return g_strdup_printf("npx skills add %s --skill %s", quoted, name);
}

static json_t *listed_texts(const Entry *entry)
{
    g_autoptr(json_t) texts = skill_texts_json(entry);
    json_t *listed = json_array();
    const char *language;
    json_t *text;
    json_object_foreach(texts, language, text) {
        /* The top of the page already has the description. */
        g_autofree char *description =
            text_as_line(entry_claim(entry, "description") ? entry_claim(entry, "description") : "",
                         MAX_SUMMARY_CHARACTERS);
        member_set(text, "is_description",
                   json_boolean(text_equal(member_text(text, "summary"), description)));
        member_set_text(text, "language", language);
        member_set_text(text, "language_name", language_name(language));
        json_array_append(listed, text);
    }
    return listed;
}

static json_t *listed_mentions(const Entry *entry)
{
    json_t *listed = json_array();
    for (guint i = 0; i < skill_mentions(entry)->len; i++)
        json_array_append(listed, g_array_index(skill_mentions(entry), SkillMention, i).stored);
    return listed;
}

static json_t *scan_for_page(const Entry *entry)
{
    json_t *scan = json_deep_copy(skill_latest_scan(entry)->stored);
    const json_t *findings = member_get(scan, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        const char *severity = member_text(finding, "severity");
        member_set(finding, "steps", json_or_null(member_get(finding, "path")));
        member_set_text(finding, "tone",
                        text_equal(severity, "low")      ? ""
                        : text_equal(severity, "medium") ? "warn"
                                                         : "bad");
    }
    if (scan) {
        gint64 unlisted =
            member_integer(scan, "finding_count", 0) - (gint64)json_array_size(findings);
        member_set(scan, "has_findings", json_boolean(json_array_size(findings) > 0));
        member_set(scan, "unlisted", unlisted > 0 ? json_integer(unlisted) : NULL);
    }
    return scan;
}

static gboolean build(App *app, const Entry *entry, json_t **context, GError **error G_GNUC_UNUSED)
{
    if (!entry_is_skill(entry))
        return TRUE;
    RuleContext rules = site_rule_context(app);
    Requirements requirements = requirements_from(app->settings);
    QualityInput quality = skill_quality_input(entry, &requirements);
    gboolean is_denied = entry_is_denied(app, entry, NULL);
    const char *obstacle = skill_download_obstacle(entry);
    if (is_denied && !obstacle)
        obstacle = N_("this registry's policy rules it out");
    g_autofree char *install =
        skill_latest_scan(entry)->stored && !is_denied ? install_command(app, entry) : NULL;
    json_t *heat = *context = heat_explain(entry, &rules);
    member_set(heat, "lacks", skill_lacks(entry, &requirements));
    member_set(heat, "eligible", json_boolean(json_array_size(member_get(heat, "lacks")) == 0));
    member_set(heat, "quality_parts",
               skill_latest_scan(entry)->stored ? quality_explain(&quality) : NULL);
    member_set(heat, "scan", scan_for_page(entry));
    member_set(heat, "does",
               behaviour_context(member_get(skill_latest_scan(entry)->stored, "behaviour")));
    member_set(heat, "texts", listed_texts(entry));
    member_set(heat, "mentions", listed_mentions(entry));
    member_set(heat, "has_mentions", json_boolean(skill_mentions(entry)->len > 0));
    member_set_text(heat, "download_obstacle", obstacle);
    member_set_text(heat, "install", install);
    member_set(heat, "installs_from_source",
               json_boolean(install && g_str_has_prefix(install, "npx")));
    return TRUE;
}

static ShortText points_of(const json_t *part)
{
    return member_is_true(part, "known") ? text_tenths(member_number(part, "points", 0))
                                         : (ShortText){"unknown"};
}

static void explain_signal(const json_t *signal, json_t *lines)
{
    lines_add(lines, "%-22s %7s of %4s", member_text(signal, "title"), points_of(signal).text,
              text_tenths(member_number(signal, "maximum", 0)).text);
    const json_t *parts = member_get(signal, "parts");
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i);
        lines_add(lines, "  %-20s %7s of %4s  %s", member_text(part, "label"), points_of(part).text,
                  text_tenths(member_number(part, "maximum", 0)).text,
                  member_text(part, "evidence"));
    }
}

static void explain_quality(const json_t *groups, json_t *lines)
{
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        lines_add(lines, "Quality: %s, %d of %d", member_text(group, "title"),
                  (int)member_integer(group, "points", 0),
                  (int)member_integer(group, "maximum", 0));
        const json_t *parts = member_get(group, "parts");
        for (size_t place = 0; place < json_array_size(parts); place++) {
            const json_t *part = json_array_get(parts, place);
            gint64 missing = member_integer(part, "maximum", 0) - member_integer(part, "points", 0);
            if (missing > 0)
                lines_add(lines, "  +%d if: %s", (int)missing, member_text(part, "rule"));
        }
    }
}

static void explain_risk(const json_t *scan, json_t *lines)
{
    const json_t *risk = member_get(scan, "risk");
    lines_add(lines, "Risk deduction: %d, of at most %d%s",
              (int)member_number(risk, "deduction", 0), (int)member_number(risk, "maximum", 0),
              member_is_true(scan, "complete") ? ""
                                               : "; the scan is incomplete, so there may be more");
    const json_t *rules = member_get(risk, "rules");
    for (size_t i = 0; i < json_array_size(rules); i++) {
        const json_t *rule = json_array_get(rules, i);
        lines_add(lines, "  -%d for %s (%s)", (int)member_number(rule, "points", 0),
                  member_text(rule, "rule"), member_text(rule, "severity"));
    }
}

static void explain(const json_t *heat, json_t *lines)
{
    if (member_get(heat, "score"))
        lines_add(lines, "Heat: %s (%s, less %d for risk); quality %d; %s for the ranking",
                  text_tenths(member_number(heat, "score", 0)).text,
                  text_tenths(member_number(heat, "base", 0)).text,
                  (int)member_integer(heat, "risk_deduction", 0),
                  (int)member_integer(heat, "quality", 0),
                  member_is_true(heat, "eligible") ? "eligible" : "not eligible");
    else
        lines_add(lines, "Heat: unknown until its content has been read");

    const json_t *signals = member_get(heat, "signals");
    for (size_t i = 0; i < json_array_size(signals); i++)
        explain_signal(json_array_get(signals, i), lines);
    if (member_get(heat, "scan"))
        explain_risk(member_get(heat, "scan"), lines);
    explain_quality(member_get(member_get(heat, "quality_parts"), "groups"), lines);
    const json_t *lacks = member_get(heat, "lacks");
    for (size_t i = 0; i < json_array_size(lacks); i++)
        lines_add(lines, "To be ranked it needs %s: %s.",
                  member_text(json_array_get(lacks, i), "lack"),
                  member_text(json_array_get(lacks, i), "remedy"));
}

const EntrySection heat_section = {HEAT_AXIS,  15,    "entry-heat", "skills.css",
                                   "skill.js", build, explain};
