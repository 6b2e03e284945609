/* Whatever is not understood is refused: a line that was skipped would be a rule not enforced. */
#include "formats/policy/policy_file.h"

#include "base/ini.h"
#include "base/text.h"
#include "formats/policy/values.h"
#include "formats/policy/waiver_section.h"
#include "formats/text_file.h"
#include "rules/policy/reason.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    Policy *policy;
    PolicyScope scope;
    gboolean is_in_gate;
    const char *kind; /* of the [require] section, or NULL */
    guint line;
} Parser;

static gboolean take_demand(const Parser *parser, const char *key, const char *value,
                            GError **error)
{
    const char *known[DEMAND_COUNT + 1] = {0};
    for (int id = 0; id < DEMAND_COUNT; id++)
        known[id] = demand_keys[id].key;
    int id = text_position(key, known, DEMAND_COUNT);
    if (id < 0)
        return policy_refuse_name("requirement", key, known, error);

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
        return policy_refuse_name("option of the gate", key, known, error);
    g_autofree char *bare = ini_bare(value), *lower = g_ascii_strdown(bare, -1);
    int answer = text_position(lower, answers, G_N_ELEMENTS(answers));
    policy->pins_prose = answer % 2 == 0;
    return answer >= 0 || fail(error, ERROR_INPUT, "pin_instructions is yes or no");
}

/* A policy outlives its author, so its waivers say who answers for them, and until when. */
static gboolean take_waiver(Parser *parser, const Section *section, GError **error)
{
    g_autoptr(Waiver) waiver = waiver_from_section(section, &parser->line, error);
    if (!waiver)
        return FALSE;
    if (!waiver->target)
        return fail(error, ERROR_INPUT, "in a policy, write [waiver NAME] and then covers = %s",
                    *waiver->covers);
    if (waiver->skill || waiver->path || waiver->file || waiver->digest)
        return fail(error, ERROR_INPUT,
                    "skill, path, file and digest are only for the waivers of `assay scan`");
    if (!waiver->owner || waiver->expires_at == G_MAXINT64)
        return fail(error, ERROR_INPUT,
                    "this waiver has no '%s'; each needs owner, reason and expires",
                    waiver->owner ? "expires" : "owner");
    g_ptr_array_add(parser->policy->waivers, g_steal_pointer(&waiver));
    return TRUE;
}

static gboolean take_heading(Parser *parser, const Section *section, GError **error)
{
    static const char *const known[] = {"require", "waiver", "gate", NULL};
    g_autofree char *name = ini_unquote(section->name);

    parser->is_in_gate = text_equal(section->kind, "gate");
    if (parser->is_in_gate || !section->heading)
        return TRUE;

    if (!text_equal(section->kind, "require"))
        return policy_refuse_name("section", section->kind, known, error);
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
    return take_demand(parser, key, value, error);
}

static gboolean take_section(Parser *parser, const Section *section, GError **error)
{
    parser->line = section->line;
    if (section_is_waiver(section))
        return take_waiver(parser, section, error);
    if (!take_heading(parser, section, error))
        return FALSE;
    for (guint i = 0; i < section->fields->len; i++)
        if (!take_field(parser, section->fields->pdata[i], error))
            return FALSE;
    return TRUE;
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
           policy_refuse_name("reason", lower, codes, error);
}

gboolean policy_check_covers(const Policy *policy, GError **error)
{
    for (guint i = 0; i < policy->waivers->len; i++) {
        const Waiver *waiver = policy->waivers->pdata[i];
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
