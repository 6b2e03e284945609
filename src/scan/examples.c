#include "scan/examples.h"

#include "base/text.h"
#include "formats/skills/content.h"
#include "scan/files.h"

#include <string.h>

/* With no `id`, whether there is any such finding. */
static gboolean has_finding(const GPtrArray *findings, const char *id, Severity least)
{
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if ((!id || text_equal(finding->rule, id)) && finding->severity >= least)
            return TRUE;
    }
    return FALSE;
}

/* As a block of a document, which has the most to get past; or else as a script. */
static void scan_code(const Engine *engine, const char *code, Family family, Place place,
                      GPtrArray *findings)
{
    static const char *const tags[FAMILY_COUNT] = {"sh", "py", "js"};
    gboolean is_script = place == PLACE_SCRIPT;
    char *text =
        is_script ? g_strdup(code) : g_strdup_printf("```%s\n%s\n```\n", tags[family], code);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    g_autofree char *name = g_strconcat("example.", is_script ? tags[family] : "md", NULL);
    g_autoptr(GPtrArray) files = skill_files_new();
    skill_files_add(files, name, bytes);
    g_autoptr(SkillScan) scan = skill_scan_new();
    files_scan(engine, files, NULL, scan, findings);
}

static gboolean fires_on(Engine engine, const Rule *rule, const char *example)
{
    if (rule->is_about_programs)
        return content_kind("example", example, strlen(example)) == CONTENT_PROGRAM;
    Place place = PLACE_TOOL;
    if (rule->targets & PLACES_IN_SKILLS)
        place = rule->targets & PLACE_COMMENT ? PLACE_PROSE : PLACE_SCRIPT;

    engine.origin = (Origin){.summary = "Sorts a list.", .is_tool_list = place == PLACE_TOOL};
    g_autoptr(GPtrArray) findings = findings_new();
    engine_scan(&engine, "example", example, strlen(example), place, findings);
    gboolean is_code = rule->is_about_flows && !strchr(example, '`');
    for (Family family = 0; is_code && family < FAMILY_COUNT; family++)
        scan_code(&engine, example, family, rule->targets, findings);
    return has_finding(findings, rule->id, rule->severity);
}

static void add_failure(GString *failures, const char *kind, const char *name, gboolean must_match,
                        const char *example)
{
    g_autofree char *shown = text_printable(example);
    g_string_append_printf(failures, "%s%s '%s' must %s its example \"%s\"",
                           failures->len ? "; " : "", kind, name, must_match ? "match" : "ignore",
                           shown);
}

void examples_try_rule(const Engine *engine, const Rule *rule, GString *failures)
{
    for (guint i = 0; i < rule->must_match->len; i++)
        if (!fires_on(*engine, rule, rule->must_match->pdata[i]))
            add_failure(failures, "rule", rule->id, TRUE, rule->must_match->pdata[i]);
    for (guint i = 0; i < rule->must_ignore->len; i++)
        if (fires_on(*engine, rule, rule->must_ignore->pdata[i]))
            add_failure(failures, "rule", rule->id, FALSE, rule->must_ignore->pdata[i]);
}

void examples_try_catalogue(const Engine *engine, GString *failures)
{
    for (guint i = 0; i < engine->catalogue->examples->len; i++) {
        Example example = g_array_index(engine->catalogue->examples, Example, i);
        g_autoptr(GPtrArray) findings = findings_new();
        scan_code(engine, example.code, family_of(example.language), PLACE_BLOCK, findings);
        if (has_finding(findings, example.rule, SEVERITY_HIGH) != (example.rule != NULL))
            add_failure(failures, "fact", example.section, example.rule != NULL, example.code);
    }
}
