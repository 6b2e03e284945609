#include "formats/sources/osv.h"

#include "base/text.h"
#include "formats/sources/cvss.h"
#include "formats/sources/values.h"
#include "record/version.h"

#include <math.h>

#define EMBEDDED_MALWARE "CWE-506"

const char *osv_ecosystem_name(PackageEcosystem ecosystem)
{
    return ecosystem == PACKAGE_NPM ? "npm" : ecosystem == PACKAGE_PYPI ? "PyPI" : NULL;
}

/* The caller frees. */
static char *short_text(const char *text)
{
    g_autoptr(json_t) value = value_short_text(text);
    return g_strdup(json_string_value(value));
}

static double highest_score(const json_t *holder)
{
    const json_t *vectors = member_get(holder, "severity");
    double score = -1;
    for (size_t i = 0; i < json_array_size(vectors); i++)
        score = fmax(score, cvss_base_score(member_text(json_array_get(vectors, i), "score")));
    return score;
}

/* `holder` is the record, or its part about one package. The graver rating stays. */
static void take_severity(Advisory *advisory, const json_t *holder)
{
    const char *word = member_text(member_get(holder, "database_specific"), "severity");
    g_autofree char *lower = g_ascii_strdown(word ? word : "", -1);
    Severity severity;
    if (!severity_parse(text_equal(lower, "moderate") ? "medium" : lower, &severity)) {
        double score = highest_score(holder);
        if (score < 0)
            return;
        severity = score >= 9   ? SEVERITY_CRITICAL
                   : score >= 7 ? SEVERITY_HIGH
                   : score >= 4 ? SEVERITY_MEDIUM
                                : SEVERITY_LOW;
    }
    advisory->severity = advisory->is_rated ? MAX(advisory->severity, severity) : severity;
    advisory->is_rated = TRUE;
}

static const char *event_version(const json_t *event)
{
    const char *introduced = member_text(event, "introduced"), *fixed = member_text(event, "fixed");
    return text_equal(introduced, "0") ? NULL
           : introduced                ? introduced
           : fixed                     ? fixed
                                       : member_text(event, "last_affected");
}

static int compare_events(const void *a, const void *b, void *ecosystem)
{
    return version_compare(*(PackageEcosystem *)ecosystem, event_version(*(json_t *const *)a),
                           event_version(*(json_t *const *)b));
}

/* OSV does not promise its events in order. */
static void take_range(Advisory *advisory, const json_t *range, PackageEcosystem ecosystem)
{
    g_autoptr(GPtrArray) events = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(member_get(range, "events")); i++)
        g_ptr_array_add(events, json_array_get(member_get(range, "events"), i));
    g_ptr_array_sort_with_data(events, compare_events, &ecosystem);
    const json_t *start = NULL;
    for (guint i = 0; i < events->len; i++) {
        const json_t *event = events->pdata[i];
        const char *fixed = member_text(event, "fixed"),
                   *last = member_text(event, "last_affected");
        if (start && (fixed || last))
            advisory_add_span(advisory, event_version(g_steal_pointer(&start)), fixed, last);
        else if (!start && member_text(event, "introduced"))
            start = event;
    }
    if (start)
        advisory_add_span(advisory, event_version(start), NULL, NULL);
}

static Package *affected_package(const json_t *affected)
{
    const json_t *named = member_get(affected, "package");
    for (PackageEcosystem each = PACKAGE_NPM; member_text(named, "name") && each <= PACKAGE_PYPI;
         each++)
        if (text_equal(member_text(named, "ecosystem"), osv_ecosystem_name(each)))
            return package_new(each, member_text(named, "name"), NULL);
    return NULL;
}

static gboolean is_same_package(const void *a, const void *b)
{
    const Package *first = a, *second = b;
    return first->ecosystem == second->ecosystem && text_equal(first->name, second->name);
}

static void take_affected(Advisory *advisory, const json_t *affected, const Package *package)
{
    const char *name = member_text(member_get(affected, "package"), "name");
    g_autoptr(Package) named = member_text(member_get(affected, "package"), "ecosystem")
                                   ? affected_package(affected)
                               : name ? package_new(package->ecosystem, name, NULL)
                                      : NULL;
    if (!named || !is_same_package(named, package))
        return;
    take_severity(advisory, affected);
    size_t i;
    const json_t *item;
    json_array_foreach(member_get(affected, "ranges"), i, item)
        if (!text_equal(member_text(item, "type"), "GIT"))
            take_range(advisory, item, package->ecosystem);
    /* PyPI's records list every version within their ranges too. */
    g_autoptr(Advisory) by_ranges = advisory_new(advisory->id);
    g_autoptr(GArray) no_spans = g_steal_pointer(&by_ranges->spans);
    by_ranges->spans = g_array_ref(advisory->spans);
    json_array_foreach(member_get(affected, "versions"), i, item)
        if (json_is_string(item) &&
            (advisory->spans->len == 0 ||
             !advisory_affects(by_ranges, package->ecosystem, json_string_value(item))))
            advisory_add_version(advisory, json_string_value(item));
}

Advisory *osv_advisory(const char *id, const json_t *record, const Package *package)
{
    g_autofree char *short_id = short_text(id);
    if (member_get(record, "withdrawn") || !short_id)
        return NULL;
    Advisory *advisory = advisory_new(short_id);
    advisory->modified = short_text(member_text(record, "modified"));
    advisory->summary = short_text(member_text(record, "summary"));
    take_severity(advisory, record);
    size_t i;
    const json_t *item;
    json_array_foreach(member_get(record, "aliases"), i, item) {
        g_autofree char *alias = short_text(json_string_value(item));
        advisory_add_alias(advisory, alias);
    }
    json_array_foreach(member_get(record, "affected"), i, item)
        take_affected(advisory, item, package);
    if (json_list_has(member_get(member_get(record, "database_specific"), "cwe_ids"),
                      EMBEDDED_MALWARE)) {
        advisory->is_malware = advisory->is_rated = TRUE;
        advisory->severity = SEVERITY_CRITICAL;
    }
    return advisory;
}

GPtrArray *osv_affected_packages(const json_t *record)
{
    GPtrArray *packages = packages_new();
    size_t i;
    const json_t *affected;
    json_array_foreach(member_get(record, "affected"), i, affected) {
        g_autoptr(Package) package = affected_package(affected);
        if (package && !g_ptr_array_find_with_equal_func(packages, package, is_same_package, NULL))
            g_ptr_array_add(packages, g_steal_pointer(&package));
    }
    return packages;
}
