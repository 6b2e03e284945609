#include "scan/waiver.h"

#include "base/text.h"
#include "formats/policy/waiver_section.h"
#include "scan/sections.h"

static gboolean add_waiver(GPtrArray *waivers, const Section *section, const RuleSet *rules,
                           Instant now, guint *line, GError **error)
{
    *line = section->line;
    if (text_equal(section->kind, "require") || text_equal(section->kind, "gate"))
        return TRUE;
    if (!section_is_waiver(section))
        return fail(error, ERROR_INPUT, "expected [waiver NAME] or [waive RULE], not [%s]",
                    section->kind);
    g_autoptr(Waiver) waiver = waiver_from_section(section, line, error);
    if (!waiver)
        return FALSE;
    if (!waiver->target && !rule_set_find(rules, *waiver->covers))
        return fail(error, ERROR_INPUT, "there is no rule '%s'; see assay scan --list-rules",
                    *waiver->covers);
    if (now < waiver->expires_at)
        g_ptr_array_add(waivers, g_steal_pointer(&waiver));
    return TRUE;
}

gboolean waivers_add(GPtrArray *waivers, const char *text, const char *origin, const RuleSet *rules,
                     Instant now, GError **error)
{
    g_autoptr(GPtrArray) sections = sections_parse(text, origin, error);
    for (guint i = 0, line; sections && i < sections->len; i++) {
        if (!add_waiver(waivers, sections->pdata[i], rules, now, &line, error)) {
            g_prefix_error(error, "%s:%u: ", origin, line);
            return FALSE;
        }
    }
    return sections != NULL;
}

static gboolean glob_allows(const char *glob, const char *text)
{
    g_autofree char *valid = glob ? g_utf8_make_valid(text, -1) : NULL;
    return !glob || g_pattern_match_simple(glob, valid);
}

const char *waivers_reason(const GPtrArray *waivers, const Skill *skill, const Finding *finding)
{
    if (waivers->len == 0)
        return NULL;
    /* A skill chooses its own name, and not its folder's. */
    g_autofree char *whole = g_canonicalize_filename(skill->path, "/"),
                    *folder = g_path_get_basename(whole);
    g_autofree char *code = g_strconcat("finding_", severity_name(finding->severity), NULL);
    for (guint i = 0; i < waivers->len; i++) {
        const Waiver *waiver = waivers->pdata[i];
        if (waiver_is_for(waiver, folder) && waiver_covers(waiver, code, finding->rule) &&
            glob_allows(waiver->skill, skill->name) && glob_allows(waiver->path, skill->path) &&
            glob_allows(waiver->file, finding->file) &&
            (!waiver->digest || text_equal(waiver->digest, skill->digest.hex)))
            return waiver->reason;
    }
    return NULL;
}
