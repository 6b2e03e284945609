#include "scan/scanner.h"

#include "base/resource.h"
#include "base/text.h"
#include "formats/skills/content.h"
#include "formats/text_file.h"
#include "scan/examples.h"
#include "scan/files.h"
#include "scan/likeness/likeness.h"
#include "scan/orders/compile.h"
#include "scan/orders/orders.h"
#include "scan/quotation.h"
#include "scan/tools/scripted.h"
#include "scan/waiver.h"

#include <string.h>

/* Raise it when a change to the code or the weights can change a finding, so that stored scans are
 * redone. */
#define ENGINE_VERSION "5"
#define MAX_OPERATOR_FILE_BYTES MEBIBYTE

struct Scanner {
    json_t *recipe;
    RuleSet *rules;
    OrderSet *orders;
    Likeness *likeness;
    IdeaId about_security;
    Catalogue *catalogue;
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
                    matcher ? matcher : matcher_new(), g_get_monotonic_time() + time_allowed,
                    .orders = scanner->orders, .likeness = scanner->likeness,
                    .catalogue = scanner->catalogue},
                   scanner->idle_matchers};
}

/* `rules` are the scanner's own, or a copy that has all their examples. */
static gboolean check_rules_from(const Scanner *scanner, const RuleSet *rules, guint first,
                                 GError **error)
{
    g_auto(Lease) lease = lease_engine(scanner, G_TIME_SPAN_HOUR);
    g_autoptr(GString) failures = g_string_new(NULL);
    for (guint i = first; i < rules->rules->len; i++)
        examples_try_rule(&lease.engine, rules->rules->pdata[i], failures);
    if (first == 0)
        examples_try_catalogue(&lease.engine, failures);
    return failures->len == 0 || fail(error, ERROR_INPUT, "%s", failures->str);
}

/* Of RuleFile, named by `paths`. */
static GArray *built_in_files(GPtrArray *paths)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(RuleFile));
    g_auto(GStrv) names = resource_list("scan");
    for (char **name = names; *name; name++) {
        char *path = g_strconcat("scan/", *name, NULL);
        g_ptr_array_add(paths, path);
        g_array_append_vals(files, &(RuleFile){path, resource_get(path, NULL)}, 1);
    }
    return files;
}

static gboolean add_rules(RuleSet *rules, const GArray *files, guint first, gboolean is_checked,
                          GError **error)
{
    for (guint i = first; i < files->len; i++)
        if (!rule_set_add(rules, g_array_index(files, RuleFile, i), is_checked, error))
            return FALSE;
    return TRUE;
}

/* An operator's rules were checked when the scanner was made. */
gboolean scanner_check_rules(const Scanner *scanner, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) files = built_in_files(paths);
    g_autoptr(RuleSet) rules = rule_set_new();
    return add_rules(rules, files, 0, TRUE, error) && check_rules_from(scanner, rules, 0, error);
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

static gboolean read_rules(Scanner *scanner, Hasher *hasher, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) files = built_in_files(paths);
    if (!add_rules(scanner->rules, files, 0, FALSE, error))
        return FALSE;
    scanner->built_in_patterns = scanner->rules->pattern_count;
    guint built_in_rules = scanner->rules->rules->len;

    size_t i;
    const json_t *file;
    json_array_foreach(member_get(scanner->recipe, "rules"), i, file)
        g_array_append_vals(files,
                            &(RuleFile){member_text(file, "path"), member_text(file, "text")}, 1);
    const RuleFile *all = &g_array_index(files, RuleFile, 0);
    g_autoptr(GBytes) tables = NULL;
    if (files->len > paths->len && (!add_rules(scanner->rules, files, paths->len, TRUE, error) ||
                                    !(tables = orders_compile(all, files->len, error))))
        return FALSE;
    scanner->orders = order_set_new(tables);
    scanner->likeness = likeness_new(scanner->orders);
    scanner->about_security = order_set_idea(scanner->orders, "about_security");
    for (i = 0; i < files->len; i++)
        hasher_add(hasher, all[i].text, strlen(all[i].text) + 1);
    return check_rules_from(scanner, scanner->rules, built_in_rules, error);
}

static gboolean read_waivers(Scanner *scanner, Hasher *hasher, GError **error)
{
    size_t i;
    const json_t *file;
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
    scanner->catalogue = catalogue_new(hasher, error);
    if (!scanner->catalogue || !read_rules(scanner, hasher, error) ||
        !read_waivers(scanner, hasher, error))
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
    likeness_free(scanner->likeness);
    order_set_free(scanner->orders);
    catalogue_free(scanner->catalogue);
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

static SkillScan *scan_skill(const Scanner *scanner, const Skill *skill, SyntaxStore *trees)
{
    SkillScan *scan = skill_scan_new();
    gaps_add_all(scan->gaps, skill->gaps);

    g_auto(Lease) lease = lease_engine(scanner, scanner->time_allowed);
    g_autofree char *name = g_utf8_make_valid(skill->name ? skill->name : "", -1);
    lease.engine.origin = (Origin){.name = name, .summary = skill->description};
    lease.engine.is_about_security = orders_purpose_has(
        scanner->orders, lease.engine.matcher, &lease.engine.origin, scanner->about_security);
    lease.engine.behaviour = scan->behaviour;
    lease.engine.trees = trees;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    files_scan(&lease.engine, skill->files, skill->encoding, scan, found);
    if (!trees) /* a package's reader, which keeps trees, judges the tools itself */
        scripted_tools_scan(scanner, skill->files, scan->gaps, found);
    scanner_add_findings(scanner, skill, found, scan);
    return scan;
}

SkillScan *scanner_scan_skill(const Scanner *scanner, const Skill *skill)
{
    return scan_skill(scanner, skill, NULL);
}

SkillScan *scanner_scan_parsed_files(const Scanner *scanner, const char *name,
                                     const GPtrArray *files, SyntaxStore *trees)
{
    g_autoptr(GPtrArray) gaps = gaps_new();
    Skill borrowed = {
        .path = (char *)name, .name = (char *)name, .files = (GPtrArray *)files, .gaps = gaps};
    return scan_skill(scanner, &borrowed, trees);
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
    text = g_bytes_get_data(utf8, &length);
    return engine_scan(&lease.engine, place, text, length, PLACE_TOOL, findings) == NULL;
}
