#include "formats/upstreams/osv.h"

#include "base/text.h"
#include "formats/upstreams/cvss.h"
#include "formats/upstreams/values.h"
#include "rules/sources/advisories.h"

#include <math.h>
#include <string.h>

static const char *stated_severity(const json_t *record)
{
    const char *word = member_text(member_get(record, "database_specific"), "severity");
    g_autofree char *lower = g_ascii_strdown(word ? word : "", -1);
    return advisory_severity_name(
        advisory_severity_rank(text_equal(lower, "moderate") ? "medium" : lower));
}

static const char *read_severity(const json_t *record)
{
    /* Malicious packages are published without a severity. */
    const char *id = member_text(record, "id");
    if (id && g_str_has_prefix(id, "MAL-"))
        return "critical";
    if (stated_severity(record))
        return stated_severity(record);
    const json_t *vectors = member_get(record, "severity");
    double score = -1;
    for (size_t i = 0; i < json_array_size(vectors); i++)
        score = fmax(score, cvss_base_score(member_text(json_array_get(vectors, i), "score")));
    if (score < 0)
        return NULL;
    return score >= 9 ? "critical" : score >= 7 ? "high" : score >= 4 ? "medium" : "low";
}

static void add_fixes(json_t *versions, const json_t *ranges)
{
    for (size_t i = 0; i < json_array_size(ranges); i++) {
        const json_t *range = json_array_get(ranges, i);
        const json_t *events = member_get(range, "events");
        if (text_equal(member_text(range, "type"), "GIT"))
            continue;
        for (size_t j = 0; j < json_array_size(events); j++)
            values_add(versions, value_short_text(member_text(json_array_get(events, j), "fixed")));
    }
}

json_t *osv_advisory(const char *id, const json_t *record, const char *package)
{
    if (member_get(record, "withdrawn"))
        return NULL;
    json_t *aliases = json_array();
    const json_t *given = member_get(record, "aliases");
    for (size_t i = 0; i < json_array_size(given); i++)
        values_add(aliases, value_short_text(json_string_value(json_array_get(given, i))));
    json_t *fixed_in = json_array();
    const json_t *affected = member_get(record, "affected");
    for (size_t i = 0; i < json_array_size(affected); i++) {
        const json_t *each = json_array_get(affected, i);
        if (text_equal(member_text(member_get(each, "package"), "name"), package))
            add_fixes(fixed_in, member_get(each, "ranges"));
    }
    return json_pack("{so? so ss? so? so}", "id", value_short_text(id), "aliases", aliases,
                     "severity", read_severity(record), "summary",
                     value_short_text(member_text(record, "summary")), "fixed_in", fixed_in);
}

static gboolean goes_by(const json_t *advisory, const char *id)
{
    return text_equal(member_text(advisory, "id"), id) ||
           json_list_has(member_get(advisory, "aliases"), id);
}

json_t *osv_find(const json_t *advisories, const char *id)
{
    for (size_t i = 0; i < json_array_size(advisories); i++)
        if (goes_by(json_array_get(advisories, i), id))
            return json_array_get(advisories, i);
    return NULL;
}

static gboolean are_one_flaw(const json_t *a, const json_t *b)
{
    const json_t *aliases = member_get(b, "aliases");
    for (size_t i = 0; i < json_array_size(aliases); i++)
        if (goes_by(a, json_string_value(json_array_get(aliases, i))))
            return TRUE;
    return goes_by(a, member_text(b, "id"));
}

static void absorb(json_t *kept, const json_t *other)
{
    const json_t *aliases = member_get(other, "aliases");
    for (size_t i = 0; i <= json_array_size(aliases); i++) {
        json_t *id = i == 0 ? member_get(other, "id") : json_array_get(aliases, i - 1);
        if (!goes_by(kept, json_string_value(id)))
            values_add(member_get(kept, "aliases"), json_incref(id));
    }
    if (advisory_severity_rank(member_text(other, "severity")) >
        advisory_severity_rank(member_text(kept, "severity")))
        member_set_text(kept, "severity", member_text(other, "severity"));
    if (!member_text(kept, "summary"))
        member_set_text(kept, "summary", member_text(other, "summary"));
    const json_t *fixes = member_get(other, "fixed_in");
    for (size_t i = 0; i < json_array_size(fixes); i++)
        values_add(member_get(kept, "fixed_in"), json_incref(json_array_get(fixes, i)));
}

void osv_merge(json_t *advisories, const json_t *advisory)
{
    json_t *kept = NULL;
    for (size_t i = 0; i < json_array_size(advisories);) {
        json_t *known = json_array_get(advisories, i);
        if (!are_one_flaw(known, advisory)) {
            i++;
        } else if (kept) {
            absorb(kept, known);
            json_array_remove(advisories, i);
        } else {
            kept = known;
            absorb(kept, advisory);
            i++;
        }
    }
    if (!kept)
        json_array_append_new(advisories, json_deep_copy(advisory));
}
