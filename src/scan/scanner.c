#include "scan/scanner.h"

#include "base/resource.h"
#include "base/text.h"
#include "formats/skill/content.h"
#include "formats/text_file.h"
#include "scan/engine.h"
#include "scan/quotation.h"
#include "scan/waiver.h"

#include <string.h>

/* Raise it when a change to the code can change a finding, so that stored scans are redone. */
#define ENGINE_VERSION "2"
#define MAX_OPERATOR_FILE_BYTES MEBIBYTE
#define MAX_FINDINGS_IN_A_SKILL 5000

struct Scanner {
    json_t *recipe;
    RuleSet *rules;
    guint built_in_patterns;
    Sieve *sieve;
    GPtrArray *waivers;
    GAsyncQueue *idle_matchers;
    gint64 time_allowed; /* in microseconds */
    Digest digest;
};

/* An engine that holds one of the scanner's matchers until it goes out of scope. */
typedef struct {
    Engine engine;
    GAsyncQueue *idle_matchers;
} Lease;

static void lease_end(Lease *lease)
{
    g_async_queue_push(lease->idle_matchers, lease->engine.matcher);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lease, lease_end)

static Lease lease_engine(const Scanner *scanner, gint64 time_allowed)
{
    Matcher *matcher = g_async_queue_try_pop(scanner->idle_matchers);
    return (Lease){{scanner->rules, scanner->sieve, scanner->built_in_patterns,
                    matcher ? matcher : matcher_new(), g_get_monotonic_time() + time_allowed},
                   scanner->idle_matchers};
}

static const char *scan_text(const Engine *engine, const char *file, GBytes *utf8,
                             gboolean is_tool_text, GPtrArray *findings)
{
    size_t length;
    const char *text = g_bytes_get_data(utf8, &length);
    Place place = content_is_prose(file, text, length) ? PLACE_PROSE : PLACE_SCRIPT;
    return engine_scan(engine, file, text, length, is_tool_text ? PLACE_TOOL : place, findings);
}

static void report_program(const RuleSet *rules, const char *file, GPtrArray *findings)
{
    for (guint i = 0; i < rules->rules->len; i++) {
        const Rule *rule = rules->rules->pdata[i];
        if (!rule->is_about_programs)
            continue;
        Finding *finding = rule_finding(rule, file, 1);
        finding->excerpt = g_strdup("(compiled code)");
        g_ptr_array_add(findings, finding);
    }
}

static gboolean fires_on(const Scanner *scanner, const Rule *rule, const char *example)
{
    if (rule->is_about_programs)
        return content_kind("example", example, strlen(example)) == CONTENT_PROGRAM;
    Place place = PLACE_TOOL;
    if (rule->targets & PLACES_IN_SKILLS)
        place = rule->targets & PLACE_COMMENT ? PLACE_PROSE : PLACE_SCRIPT;

    g_auto(Lease) lease = lease_engine(scanner, G_TIME_SPAN_MINUTE);
    lease.engine.origin = (Origin){.summary = "Sorts a list.", .is_tool_list = place == PLACE_TOOL};
    g_autoptr(GPtrArray) findings = findings_new();
    engine_scan(&lease.engine, "example", example, strlen(example), place, findings);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (text_equal(finding->rule, rule->id) && finding->severity >= rule->severity)
            return TRUE;
    }
    return FALSE;
}

static void try_examples(const Scanner *scanner, const Rule *rule, gboolean must_match,
                         GString *failures)
{
    const GPtrArray *examples = must_match ? rule->must_match : rule->must_ignore;
    for (guint i = 0; i < examples->len; i++) {
        if (fires_on(scanner, rule, examples->pdata[i]) == must_match)
            continue;
        g_autofree char *shown = text_printable(examples->pdata[i]);
        g_string_append_printf(failures, "%srule '%s' must %s its example \"%s\"",
                               failures->len ? "; " : "", rule->id, must_match ? "match" : "ignore",
                               shown);
    }
}

static gboolean check_rules_from(const Scanner *scanner, guint first, GError **error)
{
    g_autoptr(GString) failures = g_string_new(NULL);
    for (guint i = first; i < scanner->rules->rules->len; i++) {
        try_examples(scanner, scanner->rules->rules->pdata[i], TRUE, failures);
        try_examples(scanner, scanner->rules->rules->pdata[i], FALSE, failures);
    }
    return failures->len == 0 || fail(error, ERROR_INPUT, "%s", failures->str);
}

static gboolean add_built_in_rules(RuleSet *rules, gboolean check_patterns, Hasher *hasher,
                                   GError **error)
{
    g_auto(GStrv) names = resource_list("scan");
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_strconcat("scan/", *name, NULL);
        size_t length;
        const char *text = resource_get(path, &length);
        if (!rule_set_add(rules, text, path, check_patterns, error))
            return FALSE;
        if (hasher)
            hasher_add(hasher, text, length + 1);
    }
    return TRUE;
}

gboolean scanner_check_rules(const Scanner *scanner, GError **error)
{
    RuleSet *compiled = rule_set_new();
    gboolean is_valid = add_built_in_rules(compiled, TRUE, NULL, error);
    rule_set_free(compiled);
    return is_valid && check_rules_from(scanner, 0, error);
}

/* [{path, text}] */
static json_t *read_operator_files(const Settings *settings, const char *key, GError **error)
{
    g_autoptr(json_t) files = json_array();
    g_auto(GStrv) paths = settings_list(settings, key);
    for (char **path = paths; *path; path++) {
        g_autofree char *text = text_file_read(*path, MAX_OPERATOR_FILE_BYTES, error);
        if (!text)
            return NULL;
        json_array_append_new(files,
                              json_pack("{s:o, s:s}", "path", json_text(*path), "text", text));
    }
    return g_steal_pointer(&files);
}

static gboolean add_operator_files(Scanner *scanner, Hasher *hasher, GError **error)
{
    size_t i;
    const json_t *file;
    json_array_foreach(member_get(scanner->recipe, "rules"), i, file) {
        const char *text = member_text(file, "text");
        hasher_add(hasher, text, strlen(text) + 1);
        if (!rule_set_add(scanner->rules, text, member_text(file, "path"), TRUE, error))
            return FALSE;
    }
    Instant now = member_integer(scanner->recipe, "now", 0);
    json_array_foreach(member_get(scanner->recipe, "waivers"), i, file) {
        const char *text = member_text(file, "text");
        hasher_add(hasher, text, strlen(text) + 1);
        if (!waivers_add(scanner->waivers, text, member_text(file, "path"), scanner->rules, now,
                         error))
            return FALSE;
    }
    /* The count falls when a waiver expires. */
    g_autofree char *tail =
        g_strdup_printf("%u waivers, engine " ENGINE_VERSION, scanner->waivers->len);
    hasher_add(hasher, tail, strlen(tail));
    return TRUE;
}

Scanner *scanner_from_recipe(json_t *recipe, GError **error)
{
    g_autoptr(Scanner) scanner = g_new0(Scanner, 1);
    scanner->recipe = json_incref(recipe);
    scanner->rules = rule_set_new();
    scanner->waivers = waivers_new();
    scanner->idle_matchers = g_async_queue_new_full((GDestroyNotify)matcher_free);
    scanner->time_allowed = (gint64)(member_number(recipe, "seconds", 0) * G_USEC_PER_SEC);
    if (!text_equal(member_text(recipe, "engine"), "pcre2"))
        scanner->sieve = sieve_new();

    g_autoptr(Hasher) hasher = hasher_new();
    if (!add_built_in_rules(scanner->rules, FALSE, hasher, error))
        return NULL;
    scanner->built_in_patterns = scanner->rules->pattern_count;
    guint built_in_rules = scanner->rules->rules->len;
    if (!add_operator_files(scanner, hasher, error))
        return NULL;
    order_set_prepare(scanner->rules->orders);
    if (!check_rules_from(scanner, built_in_rules, error))
        return NULL;
    scanner->digest = hasher_finish(hasher);
    return g_steal_pointer(&scanner);
}

Scanner *scanner_new(const Settings *settings, Instant now, GError **error)
{
    g_autoptr(json_t) rules = read_operator_files(settings, "scan.rules", error);
    g_autoptr(json_t) waivers = rules ? read_operator_files(settings, "scan.waivers", error) : NULL;
    if (!waivers)
        return NULL;
    g_autoptr(json_t) recipe =
        json_pack("{s:O, s:O, s:I, s:s, s:f}", "rules", rules, "waivers", waivers, "now",
                  (json_int_t)now, "engine", settings_text(settings, "scan.engine"), "seconds",
                  settings_number(settings, "scan.timeout_seconds"));
    return scanner_from_recipe(recipe, error);
}

const json_t *scanner_recipe(const Scanner *scanner)
{
    return scanner->recipe;
}

void scanner_free(Scanner *scanner)
{
    if (!scanner)
        return;
    json_decref(scanner->recipe);
    rule_set_free(scanner->rules);
    sieve_free(scanner->sieve);
    g_ptr_array_unref(scanner->waivers);
    g_async_queue_unref(scanner->idle_matchers);
    g_free(scanner);
}

Digest scanner_digest(const Scanner *scanner)
{
    return scanner->digest;
}

const char *scanner_engine_name(const Scanner *scanner)
{
    return scanner->sieve ? "vectorscan" : "pcre2";
}

GPtrArray *scanner_rules(const Scanner *scanner)
{
    GPtrArray *models = findings_new();
    for (guint i = 0; i < scanner->rules->rules->len; i++)
        g_ptr_array_add(models, rule_finding(scanner->rules->rules->pdata[i], NULL, 0));
    return models;
}

json_t *scanner_rules_json(const Scanner *scanner)
{
    json_t *list = json_array();
    for (guint i = 0; i < scanner->rules->rules->len; i++)
        json_array_append_new(list, rule_json(scanner->rules->rules->pdata[i]));
    return list;
}

static void scan_file(const Engine *engine, const SkillFile *file, const char *encoding,
                      SkillScan *scan, GPtrArray *found)
{
    g_autoptr(GBytes) utf8 = NULL;
    g_autoptr(GError) flaw = NULL;
    const char *fault = NULL;
    switch (file->kind) {
    case CONTENT_TEXT:
        utf8 = content_as_utf8(file->bytes, encoding, &flaw);
        fault = scan_text(engine, file->path, utf8, FALSE, found);
        break;
    case CONTENT_ARCHIVE:
        fault = "it is an archive within the skill; scan it by itself";
        break;
    case CONTENT_PROGRAM:
        report_program(engine->rules, file->path, found);
        gaps_add(scan->not_analysed, file->path, "it is compiled code");
        break;
    case CONTENT_OPAQUE:
        gaps_add(scan->not_analysed, file->path, "it is not text");
        break;
    case CONTENT_LINK:
        gaps_add(scan->not_analysed, file->path, "it is a link");
        break;
    }
    if (fault || flaw)
        gaps_add(scan->gaps, file->path, "%s", fault ? fault : flaw->message);
}

SkillScan *scanner_scan_skill(const Scanner *scanner, const Skill *skill)
{
    SkillScan *scan = skill_scan_new();
    gaps_add_all(scan->gaps, skill->gaps);

    g_auto(Lease) lease = lease_engine(scanner, scanner->time_allowed);
    g_autofree char *name = g_utf8_make_valid(skill->name ? skill->name : "", -1);
    lease.engine.origin = (Origin){.name = name, .summary = skill->description};
    lease.engine.is_about_security = orders_purpose_has(
        scanner->rules->orders, lease.engine.matcher, &lease.engine.origin, "about_security");
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (guint i = 0; i < skill->files->len; i++) {
        const SkillFile *file = skill->files->pdata[i];
        if (found->len < MAX_FINDINGS_IN_A_SKILL)
            scan_file(&lease.engine, file, skill->encoding, scan, found);
        else
            gaps_add(scan->gaps, file->path, "the skill already has the limit of %d findings",
                     MAX_FINDINGS_IN_A_SKILL);
    }
    scanner_add_findings(scanner, skill, found, scan);
    return scan;
}

void scanner_add_findings(const Scanner *scanner, const Skill *skill, GPtrArray *found,
                          SkillScan *scan)
{
    for (guint i = 0; i < found->len; i++) {
        Finding *finding = found->pdata[i];
        finding->waiver = g_strdup(waivers_reason(scanner->waivers, skill, finding));
        g_ptr_array_add(finding->waiver ? scan->waived : scan->findings, finding);
    }
    findings_sort(scan->findings);
    findings_sort(scan->waived);
}

Finding *scanner_judged_finding(const Scanner *scanner, const char *file, const char *text,
                                const char *quote)
{
    return finding_at_quotation(scanner->rules, rule_set_find(scanner->rules, JUDGED_RULE), file,
                                text, quote);
}

gboolean scanner_scan_tool_text(const Scanner *scanner, const Origin *origin, const char *place,
                                const char *text, size_t length, GPtrArray *findings)
{
    g_auto(Lease) lease = lease_engine(scanner, scanner->time_allowed);
    lease.engine.origin = *origin;
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, length);
    g_autoptr(GBytes) utf8 = content_as_utf8(bytes, NULL, NULL);
    return scan_text(&lease.engine, place, utf8, TRUE, findings) == NULL;
}
