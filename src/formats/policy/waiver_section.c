/* A mistyped, empty or repeated key could widen a waiver, so each is refused. */
#include "formats/policy/waiver_section.h"

#include "base/text.h"
#include "formats/policy/values.h"
#include "formats/typed_date.h"

static const char *const keys[] = {"owner",  "reason", "skill",   "path", "file",
                                   "digest", "covers", "expires", NULL};

gboolean section_is_waiver(const Section *section)
{
    return text_equal(section->kind, "waiver") || text_equal(section->kind, "waive");
}

/* Prose and globs keep their # and ;, as in "see ticket #12". */
static gboolean take_text(char **field, const char *value, GError **error)
{
    if (*field)
        return fail(error, ERROR_INPUT, "is given twice");
    if (g_regex_match_simple("\\n\\s*(skill|path|file|digest|covers|expires)\\s*=", value,
                             G_REGEX_CASELESS, 0))
        return fail(error, ERROR_INPUT, "runs on into the next key, which is indented further");
    *field = g_strdelimit(ini_unquote(value), "\n", ' ');
    return **field || fail(error, ERROR_INPUT, "is empty");
}

static gboolean take_covers(Waiver *waiver, const char *value, GError **error)
{
    if (waiver->covers)
        return fail(error, ERROR_INPUT, "is given twice");
    waiver->covers = policy_list(value);
    return *waiver->covers || fail(error, ERROR_INPUT, "is empty; leave it out to cover all");
}

static gboolean take_field(Waiver *waiver, const Field *field, GError **error)
{
    char **const texts[] = {&waiver->owner, &waiver->reason, &waiver->skill,
                            &waiver->path,  &waiver->file,   &waiver->digest};
    int place = text_position(field->key, keys, G_N_ELEMENTS(texts));
    g_autofree char *bare = ini_bare(field->value->str);
    gboolean is_taken;
    if (place >= 0)
        is_taken = take_text(texts[place], field->value->str, error);
    else if (text_equal(field->key, "covers"))
        is_taken = take_covers(waiver, bare, error);
    else if (!text_equal(field->key, "expires"))
        return policy_refuse_name("part of a waiver", field->key, keys, error);
    else if (waiver->expires_at != G_MAXINT64)
        is_taken = fail(error, ERROR_INPUT, "is given twice");
    else
        is_taken = typed_expiry(bare, &waiver->expires_at, error);
    if (!is_taken)
        g_prefix_error(error, "%s ", field->key);
    return is_taken;
}

Waiver *waiver_from_section(const Section *section, guint *line, GError **error)
{
    g_autoptr(Waiver) waiver = g_new0(Waiver, 1);
    g_autofree char *name = ini_unquote(section->name);
    waiver->expires_at = G_MAXINT64;
    *line = section->line;
    if (!*name)
        return fail_null(error, ERROR_INPUT,
                         "a waiver names what it is for, as in [waiver my-server]");
    if (text_equal(section->kind, "waive"))
        waiver->covers = g_strdupv((char *[]){name, NULL});
    else
        waiver->target = g_steal_pointer(&name);
    for (guint i = 0; i < section->fields->len; i++) {
        const Field *field = section->fields->pdata[i];
        *line = field->line;
        if (!take_field(waiver, field, error))
            return NULL;
    }
    *line = section->line;
    return waiver->reason
               ? g_steal_pointer(&waiver)
               : fail_null(error, ERROR_INPUT, "this waiver has no 'reason'; each needs a reason");
}
