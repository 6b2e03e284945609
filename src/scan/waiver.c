#include "scan/waiver.h"

#include "base/text.h"
#include "formats/typed_date.h"
#include "scan/sections.h"

#include <string.h>

/* A condition that is NULL always holds. */
typedef struct {
    char *rule, *reason;
    char *skill, *path, *file; /* globs */
    char *digest;
} Waiver;

static void waiver_free(Waiver *waiver)
{
    g_free(waiver->rule);
    g_free(waiver->reason);
    g_free(waiver->skill);
    g_free(waiver->path);
    g_free(waiver->file);
    g_free(waiver->digest);
    g_free(waiver);
}

GPtrArray *waivers_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)waiver_free);
}

/* A mistyped or empty condition would widen the waiver, so it is refused. */
static gboolean check_waiver(const Section *section, const RuleSet *rules, GError **error)
{
    static const char *const keys[] = {"reason", "skill",   "path", "file",
                                       "digest", "expires", NULL};
    if (!text_equal(section->kind, "waive"))
        return fail(error, ERROR_INPUT, "expected [waive RULE], not [%s]", section->kind);
    if (!rule_set_find(rules, section->name))
        return fail(error, ERROR_INPUT, "there is no rule '%s'; see assay scan --list-rules",
                    section->name);
    for (guint i = 0; i < section->fields->len; i++) {
        const Field *field = section->fields->pdata[i];
        if (!g_strv_contains(keys, field->key))
            return fail(
                error, ERROR_INPUT,
                "a waiver has no key '%s'; use reason, skill, path, file, digest or expires",
                field->key);
        if (field->value->len == 0)
            return fail(error, ERROR_INPUT, "'%s' has no value", field->key);
        if (section_text(section, field->key) != field->value->str)
            return fail(error, ERROR_INPUT, "'%s' is given twice", field->key);
    }
    return section_text(section, "reason") || fail(error, ERROR_INPUT, "a waiver needs a reason");
}

static gboolean add_waiver(GPtrArray *waivers, const Section *section, Instant now, GError **error)
{
    const char *expires = section_text(section, "expires");
    Instant end = G_MAXINT64;
    if (expires && !typed_expiry(expires, &end, error)) {
        g_prefix_error(error, "expires ");
        return FALSE;
    }
    if (now >= end)
        return TRUE;
    Waiver *waiver = g_new(Waiver, 1);
    *waiver = (Waiver){
        .rule = g_strdup(section->name),
        .reason = g_strdelimit(g_strdup(section_text(section, "reason")), "\n", ' '),
        .skill = g_strdup(section_text(section, "skill")),
        .path = g_strdup(section_text(section, "path")),
        .file = g_strdup(section_text(section, "file")),
        .digest = g_strdup(section_text(section, "digest")),
    };
    g_ptr_array_add(waivers, waiver);
    return TRUE;
}

gboolean waivers_add(GPtrArray *waivers, const char *text, const char *origin, const RuleSet *rules,
                     Instant now, GError **error)
{
    g_autoptr(GPtrArray) sections = sections_parse(text, origin, error);
    if (!sections)
        return FALSE;
    for (guint i = 0; i < sections->len; i++) {
        const Section *section = sections->pdata[i];
        if (!check_waiver(section, rules, error) || !add_waiver(waivers, section, now, error)) {
            g_prefix_error(error, "%s:%u: ", origin, section->line);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean glob_allows(const char *glob, const char *text)
{
    g_autofree char *valid = glob ? g_utf8_make_valid(text, -1) : NULL;
    return !glob || g_pattern_match_simple(glob, valid);
}

const char *waivers_reason(const GPtrArray *waivers, const Skill *skill, const Finding *finding)
{
    for (guint i = 0; i < waivers->len; i++) {
        const Waiver *waiver = waivers->pdata[i];
        if (text_equal(waiver->rule, finding->rule) && glob_allows(waiver->skill, skill->name) &&
            glob_allows(waiver->path, skill->path) && glob_allows(waiver->file, finding->file) &&
            (!waiver->digest || text_equal(waiver->digest, skill->digest.hex)))
            return waiver->reason;
    }
    return NULL;
}
