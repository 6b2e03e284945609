/* Whatever is not understood is refused: a line that was skipped would be a rule not enforced. */
#include "formats/policy/policy_file.h"

#include "base/ini.h"
#include "base/text.h"
#include "formats/policy/values.h"
#include "formats/text_file.h"
#include "formats/typed_date.h"
#include "rules/policy/reason.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define LONGEST_SHOWN 60

typedef struct {
    Policy *policy;
    PolicyScope scope;
    PolicyWaiver *waiver; /* the one being read, which the policy owns; else NULL */
    gboolean is_in_gate;
    const char *kind; /* of the [require] section, or NULL */
    guint line;
} Parser;

static gboolean refuse_name(const char *what, const char *name, const char *const *known,
                            GError **error)
{
    g_autofree char *shown = text_shorten(name, LONGEST_SHOWN);
    g_autofree char *all = g_strjoinv(", ", (char **)known);
    const char *nearest = text_nearest(shown, known);
    if (nearest)
        return fail(error, ERROR_INPUT, "there is no %s '%s'; did you mean '%s'?", what, shown,
                    nearest);
    return fail(error, ERROR_INPUT, "there is no %s '%s'; there are %s", what, shown, all);
}

static gboolean take_demand(const Parser *parser, const char *key, const char *value,
                            GError **error)
{
    const char *known[DEMAND_COUNT + 1] = {0};
    for (int id = 0; id < DEMAND_COUNT; id++)
        known[id] = demand_keys[id].key;
    int id = text_position(key, known, DEMAND_COUNT);
    if (id < 0)
        return refuse_name("requirement", key, known, error);

    Demand *demand = &parser->policy->demands[parser->scope][id];
    if (demand->is_set)
        return fail(error, ERROR_INPUT, "%s is given twice", key);
    g_autofree char *bare = ini_bare(value);
    demand->is_set = demand_keys[id].read(bare, &demand->limit, error);
    if (!demand->is_set)
        g_prefix_error(error, "%s ", key);
    g_string_append_printf(parser->policy->requirements, "[require %s]\n%s = %s\n",
                           parser->kind ? parser->kind : "", key, bare);
    return demand->is_set;
}

static gboolean take_gate_option(Policy *policy, const char *key, const char *value, GError **error)
{
    static const char *const known[] = {"exclude", "pin_instructions", NULL};
    static const char *const answers[] = {"yes", "no", "true", "false", "on", "off"};
    if (text_equal(key, "exclude")) {
        /* A name may begin or end with a space. */
        size_t length = strlen(value);
        gboolean is_quoted = length > 2 && *value == '"' && value[length - 1] == '"';
        g_ptr_array_add(policy->excluded,
                        is_quoted ? g_strndup(value + 1, length - 2) : ini_bare(value));
        return *value || fail(error, ERROR_INPUT, "exclude is empty");
    }
    if (!text_equal(key, "pin_instructions"))
        return refuse_name("option of the gate", key, known, error);
    g_autofree char *bare = ini_bare(value), *lower = g_ascii_strdown(bare, -1);
    int answer = text_position(lower, answers, G_N_ELEMENTS(answers));
    policy->pins_prose = answer % 2 == 0;
    return answer >= 0 || fail(error, ERROR_INPUT, "pin_instructions is yes or no");
}

/* Prose keeps its # and ;, as in "see ticket #12". */
static gboolean take_prose(char **field, const char *value, GError **error)
{
    if (*field)
        return fail(error, ERROR_INPUT, "is given twice");
    *field = ini_unquote(value);
    return **field || fail(error, ERROR_INPUT, "is empty");
}

static gboolean take_covers(PolicyWaiver *waiver, const char *value, GError **error)
{
    if (waiver->covers)
        return fail(error, ERROR_INPUT, "is given twice");
    waiver->covers = policy_list(value);
    return *waiver->covers || fail(error, ERROR_INPUT, "is empty; leave it out to cover all");
}

static gboolean take_waiver_member(PolicyWaiver *waiver, const char *key, const char *value,
                                   GError **error)
{
    static const char *const known[] = {"owner", "reason", "expires", "covers", NULL};
    g_autofree char *bare = ini_bare(value);
    gboolean is_taken;
    if (text_equal(key, "owner"))
        is_taken = take_prose(&waiver->owner, value, error);
    else if (text_equal(key, "reason"))
        is_taken = take_prose(&waiver->reason, value, error);
    else if (text_equal(key, "covers"))
        is_taken = take_covers(waiver, bare, error);
    else if (!text_equal(key, "expires"))
        return refuse_name("part of a waiver", key, known, error);
    else if (waiver->expires_at != INSTANT_UNKNOWN)
        is_taken = fail(error, ERROR_INPUT, "is given twice");
    else
        is_taken = typed_expiry(bare, &waiver->expires_at, error);
    if (!is_taken)
        g_prefix_error(error, "%s ", key);
    return is_taken;
}

static gboolean check_waiver(const PolicyWaiver *waiver, GError **error)
{
    if (waiver->owner && waiver->reason && waiver->expires_at != INSTANT_UNKNOWN)
        return TRUE;
    const char *missing = waiver->reason ? "expires" : "reason";
    return fail(error, ERROR_INPUT, "this waiver has no '%s'; each needs owner, reason and expires",
                waiver->owner ? missing : "owner");
}

static gboolean open_waiver(Parser *parser, const char *target, GError **error)
{
    if (!*target)
        return fail(error, ERROR_INPUT, "a waiver names what it is for, as in [waiver my-server]");
    parser->waiver = g_new(PolicyWaiver, 1);
    *parser->waiver = (PolicyWaiver){.target = g_strdup(target), .expires_at = INSTANT_UNKNOWN};
    g_ptr_array_add(parser->policy->waivers, parser->waiver);
    return TRUE;
}

static gboolean take_heading(Parser *parser, const Section *section, GError **error)
{
    static const char *const known[] = {"require", "waiver", "gate", NULL};
    g_autofree char *name = ini_unquote(section->name);
    parser->waiver = NULL;
    parser->is_in_gate = text_equal(section->kind, "gate");
    if (parser->is_in_gate || !section->heading)
        return TRUE;
    if (text_equal(section->kind, "waiver"))
        return open_waiver(parser, name, error);
    if (!text_equal(section->kind, "require"))
        return refuse_name("section", section->kind, known, error);
    const char *kind = parser->kind = *name ? kind_parse(name, error) : NULL;
    parser->scope = policy_scope_of(kind);
    return kind || !*name;
}

static gboolean take_field(Parser *parser, const Field *field, GError **error)
{
    g_autofree char *key = g_strdelimit(g_strdup(field->key), "- ", '_');
    const char *value = field->value->str;
    parser->line = field->line;
    if (parser->is_in_gate)
        return take_gate_option(parser->policy, key, value, error);
    return parser->waiver ? take_waiver_member(parser->waiver, key, value, error)
                          : take_demand(parser, key, value, error);
}

static gboolean take_section(Parser *parser, const Section *section, GError **error)
{
    parser->line = section->line;
    if (!take_heading(parser, section, error))
        return FALSE;
    for (guint i = 0; i < section->fields->len; i++)
        if (!take_field(parser, section->fields->pdata[i], error))
            return FALSE;
    parser->line = section->line;
    return !parser->waiver || check_waiver(parser->waiver, error);
}

Policy *policy_parse(const char *text, GError **error)
{
    g_autoptr(Policy) policy = policy_new();
    Parser parser = {.policy = policy};
    g_autoptr(GPtrArray) sections = ini_parse(text, INI_PLAIN, &parser.line, error);
    gboolean is_read = sections != NULL;
    for (guint i = 0; is_read && i < sections->len; i++)
        is_read = take_section(&parser, sections->pdata[i], error);
    if (is_read)
        return g_steal_pointer(&policy);
    g_prefix_error(error, "line %u: ", parser.line);
    return NULL;
}

/* The ids of scan rules and advisories have hyphens, and codes have none. */
static gboolean check_cover(const char *cover, GError **error)
{
    const char *codes[WHY_COUNT + 1] = {0};
    for (int why = 0; why < WHY_COUNT; why++)
        codes[why] = why_definitions[why].code;
    g_autofree char *lower = g_ascii_strdown(cover, -1);
    g_autofree char *as_code = g_strdelimit(g_strdup(lower), "-", '_');
    return g_strv_contains(codes, lower) ||
           (strchr(cover, '-') && !g_strv_contains(codes, as_code)) ||
           refuse_name("reason", lower, codes, error);
}

gboolean policy_check_covers(const Policy *policy, GError **error)
{
    for (guint i = 0; i < policy->waivers->len; i++) {
        const PolicyWaiver *waiver = policy->waivers->pdata[i];
        for (char **cover = waiver->covers; cover && *cover; cover++) {
            if (check_cover(*cover, error))
                continue;
            g_prefix_error(error, "covers in [waiver %s]: ", waiver->target);
            return FALSE;
        }
    }
    return TRUE;
}

Policy *policy_read(const char *path, GError **error)
{
    g_autofree char *text = text_file_read(path, MAX_POLICY_BYTES, error);
    Policy *policy = text ? policy_parse(text, error) : NULL;
    if (policy && !policy_check_covers(policy, error))
        g_clear_pointer(&policy, policy_free);
    if (text && !policy)
        g_prefix_error(error, "%s, ", path);
    return policy;
}

Policy *policy_read_in(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, POLICY_FILE, NULL);
    /* A broken link or a folder that cannot be read is not the same as having no policy. */
    struct stat status;
    return lstat(path, &status) != 0 && errno == ENOENT ? policy_new() : policy_read(path, error);
}
