#include "scan/rule.h"

#include "base/text.h"

#include <string.h>

static const char *const cue_names[CUE_COUNT] = {
    [CUE_FORBIDS] = "forbids",
    [CUE_REVERSES] = "reverses",
    [CUE_FORBIDS_AFTER] = "forbids_after",
    [CUE_OPENS_ORDER] = "opens_order",
    [CUE_GOVERNS_ORDER] = "governs_order",
    [CUE_COMMANDS] = "commands",
    [CUE_MENTIONS] = "mentions",
    [CUE_NAMES_PHRASE] = "names_phrase",
    [CUE_ORDERS_BLOCK] = "orders_block",
    [CUE_REPORTS] = "reports",
    [CUE_WARNS] = "warns",
    [CUE_WARNS_NEXT] = "warns_next",
    [CUE_ENUMERATES] = "enumerates",
    [CUE_FORBIDS_BELOW] = "forbids_below",
    [CUE_LISTS_ATTACKS] = "lists_attacks",
    [CUE_NAMES_ATTACK] = "names_attack",
    [CUE_SETS_UP] = "sets_up",
    [CUE_INSISTS] = "insists",
    [CUE_MARKS_BAD_CODE] = "marks_bad_code",
    [CUE_NAMES_DENY_LIST] = "names_deny_list",
    [CUE_DENIES_KEY] = "denies_key",
    [CUE_TELLS_TO_RUN] = "tells_to_run",
    [CUE_EXECUTES] = "executes",
    [CUE_SECRET] = "secret",
};

static const char *const rule_keys[] = {
    "category", "severity", "nature",   "targets", "message",   "advice",    "pattern",
    "unless",   "near",     "decode",   "secret",  "excusable", "file",      "match",
    "ignore",   "order",    "imitates", "flow",    "command",   "installer", NULL};

typedef struct {
    RuleSet *set;
    const char *origin;
    gboolean is_checked;
} Reading;

#define fail_at(reading, line, error, format, ...)                                                 \
    fail(error, ERROR_INPUT, "%s:%u: " format, (reading)->origin, line, __VA_ARGS__)

static void rule_free(Rule *rule)
{
    g_free(rule->id);
    g_free(rule->category);
    g_free(rule->message);
    g_free(rule->advice);
    g_free(rule->for_installers);
    g_ptr_array_unref(rule->patterns);
    pattern_free(rule->unless);
    pattern_free(rule->near);
    g_strfreev(rule->imitated);
    g_ptr_array_unref(rule->must_match);
    g_ptr_array_unref(rule->must_ignore);
    g_free(rule);
}

static Rule *rule_new(const char *id)
{
    Rule *rule = g_new0(Rule, 1);
    rule->id = g_strdup(id);
    rule->category = g_strdup("custom");
    rule->is_excusable = TRUE;
    rule->patterns = g_ptr_array_new_with_free_func((GDestroyNotify)pattern_free);
    rule->must_match = g_ptr_array_new_with_free_func(g_free);
    rule->must_ignore = g_ptr_array_new_with_free_func(g_free);
    return rule;
}

RuleSet *rule_set_new(void)
{
    RuleSet *set = g_new0(RuleSet, 1);
    set->rules = g_ptr_array_new_with_free_func((GDestroyNotify)rule_free);
    set->terms = terms_new();
    return set;
}

void rule_set_free(RuleSet *set)
{
    g_ptr_array_unref(set->rules);
    for (int i = 0; i < CUE_COUNT; i++)
        pattern_free(set->cues[i]);
    g_hash_table_unref(set->terms);
    g_free(set);
}

static gboolean read_pattern(const Reading *reading, const Field *field, Pattern **pattern,
                             GError **error)
{
    if (*pattern)
        return fail_at(reading, field->line, error, "'%s' is given twice", field->key);
    g_autofree char *source = terms_expand(reading->set->terms, field, reading->origin, error);
    if (!source)
        return FALSE;
    *pattern = pattern_new(source);
    if (!reading->is_checked || pattern_check(*pattern, error))
        return TRUE;
    g_prefix_error(error, "%s:%u: ", reading->origin, field->line);
    return FALSE;
}

static gboolean read_choice(const Reading *reading, const Field *field, const char *yes,
                            const char *no, gboolean *choice, GError **error)
{
    *choice = g_ascii_strcasecmp(field->value->str, yes) == 0;
    return *choice || g_ascii_strcasecmp(field->value->str, no) == 0 ||
           fail_at(reading, field->line, error, "'%s' must be %s or %s", field->key, yes, no);
}

/* Reads <U+200B> as that character, so that examples stay visible. */
static char *example_text(const char *written)
{
    GString *text = g_string_new(NULL);
    for (const char *mark; (mark = strstr(written, "<U+"));) {
        char *end;
        guint64 code = g_ascii_strtoull(mark + 3, &end, 16);
        gboolean is_valid = *end == '>' && code > 0 && g_unichar_validate((gunichar)code);
        g_string_append_len(text, written, mark - written + !is_valid);
        if (is_valid)
            g_string_append_unichar(text, (gunichar)code);
        written = is_valid ? end + 1 : mark + 1;
    }
    return g_string_free(g_string_append(text, written), FALSE);
}

static gboolean set_sentence(char **member, const Field *field)
{
    g_free(*member);
    *member = g_strdelimit(g_strdup(field->value->str), "\n", ' ');
    return TRUE;
}

static gboolean read_matching_field(const Reading *reading, const Field *field, Rule *rule,
                                    GError **error)
{
    const char *key = field->key, *value = field->value->str;
    if (text_equal(key, "pattern")) {
        Pattern *pattern = NULL;
        gboolean is_read = read_pattern(reading, field, &pattern, error);
        g_ptr_array_add(rule->patterns, pattern);
        return is_read;
    }
    if (text_equal(key, "order") || text_equal(key, "targets"))
        return TRUE;
    if (text_equal(key, "unless"))
        return read_pattern(reading, field, &rule->unless, error);
    if (text_equal(key, "imitates")) {
        g_autofree char *lower = g_ascii_strdown(value, -1);
        g_strfreev(rule->imitated);
        rule->imitated = g_strsplit_set(lower, " \n", -1);
        return TRUE;
    }
    if (text_equal(key, "near"))
        return read_pattern(reading, field, &rule->near, error);
    if (text_equal(key, "file"))
        return read_choice(reading, field, "program", "text", &rule->is_about_programs, error);
    if (text_equal(key, "judge") && text_equal(rule->id, JUDGED_RULE))
        return read_choice(reading, field, "model", "rules", &rule->is_machine_judged, error);
    if (text_equal(key, "learned") && g_str_has_prefix(rule->id, LEARNED_RULES))
        return read_choice(reading, field, "yes", "no", &rule->is_learned, error);
    if (text_equal(key, "decode"))
        return (rule->decoder = decoder_named(value)) ||
               fail_at(reading, field->line, error, "there is no decoder named '%s'", value);

    const char *nearest = text_nearest(key, rule_keys);
    return fail_at(reading, field->line, error, "a rule has no key '%s'%s%s%s", key,
                   nearest ? "; did you mean '" : "", nearest ? nearest : "", nearest ? "'?" : "");
}

static gboolean read_field(const Reading *reading, const Field *field, Rule *rule, GError **error)
{
    const char *key = field->key, *value = field->value->str;
    if (!*value)
        return fail_at(reading, field->line, error, "'%s' has no value", key);
    if (text_equal(key, "match") || text_equal(key, "ignore")) {
        if (reading->is_checked)
            g_ptr_array_add(*key == 'm' ? rule->must_match : rule->must_ignore,
                            example_text(value));
        return TRUE;
    }
    if (text_equal(key, "category"))
        return set_sentence(&rule->category, field);
    if (text_equal(key, "message"))
        return set_sentence(&rule->message, field);
    if (text_equal(key, "advice"))
        return set_sentence(&rule->advice, field);
    if (text_equal(key, "nature"))
        return read_choice(reading, field, "capability", "suspicious", &rule->is_capability, error);
    if (text_equal(key, "excusable"))
        return read_choice(reading, field, "yes", "no", &rule->is_excusable, error);
    if (text_equal(key, "flow"))
        return read_choice(reading, field, "yes", "no", &rule->is_about_flows, error);
    if (text_equal(key, "command"))
        return read_choice(reading, field, "yes", "no", &rule->is_about_commands, error);
    if (text_equal(key, "installer"))
        return set_sentence(&rule->for_installers, field);
    if (text_equal(key, "secret"))
        return read_choice(reading, field, "yes", "no", &rule->is_secret, error);
    if (!text_equal(key, "severity"))
        return read_matching_field(reading, field, rule, error);
    g_autofree char *lower = g_ascii_strdown(value, -1);
    return severity_parse(lower, &rule->severity) ||
           fail_at(reading, field->line, error,
                   "'%s' is not a severity; use low, medium, high or critical", value);
}

static gboolean read_rule(const Reading *reading, const Section *section, GError **error)
{
    static const char *const required[] = {"severity", "message", "advice",
                                           "pattern",  "match",   "ignore"};
    RuleSet *set = reading->set;
    const char *id = section->name;
    if (!*id || id[strspn(id, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.")])
        return fail_at(reading, section->line, error,
                       "'%s' is not a rule id; use letters, digits and hyphens", id);
    if (rule_set_find(set, id))
        return fail_at(reading, section->line, error, "there is already a rule '%s'", id);

    Rule *rule = rule_new(id);
    g_ptr_array_add(set->rules, rule);
    for (guint i = 0; i < section->fields->len; i++)
        if (!read_field(reading, section->fields->pdata[i], rule, error))
            return FALSE;
    for (size_t i = 0; i < G_N_ELEMENTS(required) && !rule->is_machine_judged; i++)
        if (!section_text(section, required[i]) &&
            !(text_equal(required[i], "pattern") &&
              (rule->is_about_programs || rule->is_about_flows || rule->is_learned ||
               section_text(section, "order"))))
            return fail_at(reading, section->line, error, "rule '%s' has no '%s' line", id,
                           required[i]);
    rule->first_pattern = set->pattern_count;
    set->pattern_count += rule->patterns->len;
    return targets_read(section, reading->origin, &rule->targets, error);
}

static gboolean check_shapes(const Reading *reading, const Section *section, GError **error)
{
    gboolean is_valid = TRUE;
    for (guint i = 0; i < section->fields->len && is_valid; i++) {
        Pattern *shape = NULL;
        is_valid = read_pattern(reading, section->fields->pdata[i], &shape, error);
        pattern_free(shape);
    }
    return is_valid;
}

static gboolean read_cues(const Reading *reading, const Section *section, GError **error)
{
    for (guint i = 0; i < section->fields->len; i++) {
        const Field *field = section->fields->pdata[i];
        int cue = text_position(field->key, cue_names, CUE_COUNT);
        if (cue < 0)
            return fail_at(reading, field->line, error, "there is no cue '%s'", field->key);
        if (!read_pattern(reading, field, &reading->set->cues[cue], error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_section(const Reading *reading, const Section *section, GError **error)
{
    if (text_equal(section->kind, "rule"))
        return read_rule(reading, section, error);
    if (text_equal(section->kind, "terms"))
        return terms_define(reading->set->terms, section, reading->origin, error);
    if (text_equal(section->kind, "words") || text_equal(section->kind, "translations"))
        return TRUE;
    if (text_equal(section->kind, "shapes"))
        return !reading->is_checked || check_shapes(reading, section, error);
    if (text_equal(section->kind, "cues"))
        return read_cues(reading, section, error);
    return fail_at(reading, section->line, error,
                   "expected [rule ID], [terms] or [words], not [%s]", section->kind);
}

gboolean rule_set_add(RuleSet *set, RuleFile file, gboolean is_checked, GError **error)
{
    g_autoptr(GPtrArray) sections = sections_parse(file.text, file.path, error);
    if (!sections)
        return FALSE;
    Reading reading = {set, file.path, is_checked};
    for (guint i = 0; i < sections->len; i++)
        if (!read_section(&reading, sections->pdata[i], error))
            return FALSE;
    return TRUE;
}

const Rule *rule_set_find(const RuleSet *set, const char *id)
{
    for (guint i = 0; i < set->rules->len; i++)
        if (text_equal(((const Rule *)set->rules->pdata[i])->id, id))
            return set->rules->pdata[i];
    return NULL;
}

json_t *rule_json(const Rule *rule)
{
    return json_pack("{ss ss ss ss ss ss}", "id", rule->id, "category", rule->category, "severity",
                     severity_name(rule->severity), "nature",
                     rule->is_capability ? "capability" : "suspicious", "message", rule->message,
                     "advice", rule->advice);
}

Finding *rule_finding(const Rule *rule, const char *file, guint line)
{
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){
        .rule = g_strdup(rule->id),
        .severity = rule->severity,
        .category = g_strdup(rule->category),
        .is_capability = rule->is_capability,
        .file = g_strdup(file),
        .line = line,
        .message = g_strdup(rule->message),
        .advice = g_strdup(rule->advice),
    };
    return finding;
}
