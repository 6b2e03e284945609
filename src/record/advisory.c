#include "record/advisory.h"

#include "base/text.h"
#include "base/text_list.h"
#include "record/version.h"

#include <string.h>

#define MALWARE_PREFIX "MAL-"

enum {
    MAX_ALIASES = 50
};

static void span_clear(gpointer data)
{
    VersionSpan *span = data;
    g_free(span->introduced);
    g_free(span->fixed);
    g_free(span->last_affected);
}

/* Malicious packages are published without a severity. */
static void note_id(Advisory *advisory, const char *id)
{
    if (!g_str_has_prefix(id, MALWARE_PREFIX))
        return;
    advisory->is_malware = advisory->is_rated = TRUE;
    advisory->severity = SEVERITY_CRITICAL;
}

Advisory *advisory_new(const char *id)
{
    Advisory *advisory = g_new(Advisory, 1);
    *advisory = (Advisory){
        .id = g_strdup(id),
        .aliases = g_ptr_array_new_with_free_func(g_free),
        .versions = g_ptr_array_new_with_free_func(g_free),
        .spans = g_array_new(FALSE, FALSE, sizeof(VersionSpan)),
    };
    g_array_set_clear_func(advisory->spans, span_clear);
    note_id(advisory, id);
    return advisory;
}

void advisory_free(Advisory *advisory)
{
    if (!advisory)
        return;
    g_free(advisory->id);
    g_free(advisory->modified);
    g_free(advisory->summary);
    g_free(advisory->spared);
    g_free(advisory->dependency);
    g_ptr_array_unref(advisory->aliases);
    g_ptr_array_unref(advisory->versions);
    g_array_unref(advisory->spans);
    g_free(advisory);
}

static gboolean goes_by(const Advisory *advisory, const char *id)
{
    return text_equal(advisory->id, id) ||
           g_ptr_array_find_with_equal_func(advisory->aliases, id, g_str_equal, NULL);
}

void advisory_add_alias(Advisory *advisory, const char *alias)
{
    if (!alias || goes_by(advisory, alias))
        return;
    note_id(advisory, alias);
    if (advisory->aliases->len < MAX_ALIASES)
        g_ptr_array_add(advisory->aliases, g_strdup(alias));
}

void advisory_add_version(Advisory *advisory, const char *version)
{
    if (version)
        g_ptr_array_add(advisory->versions, g_strdup(version));
}

void advisory_add_span(Advisory *advisory, const char *introduced, const char *fixed,
                       const char *last_affected)
{
    VersionSpan span = {g_strdup(introduced), g_strdup(fixed), g_strdup(last_affected)};
    g_array_append_val(advisory->spans, span);
}

static int rank_of(const Advisory *advisory)
{
    return advisory->is_rated ? (int)advisory->severity + advisory->is_malware : -1;
}

static void absorb(Advisory *kept, const Advisory *other)
{
    advisory_add_alias(kept, other->id);
    for (guint i = 0; i < other->aliases->len; i++)
        advisory_add_alias(kept, other->aliases->pdata[i]);
    if (rank_of(other) > rank_of(kept)) {
        kept->is_rated = TRUE;
        kept->severity = other->severity;
        kept->is_malware = other->is_malware;
    }
    if (!kept->summary)
        kept->summary = g_strdup(other->summary);
    for (guint i = 0; i < other->versions->len; i++)
        advisory_add_version(kept, other->versions->pdata[i]);
    for (guint i = 0; i < other->spans->len; i++) {
        const VersionSpan *span = &g_array_index(other->spans, VersionSpan, i);
        advisory_add_span(kept, span->introduced, span->fixed, span->last_affected);
    }
}

Advisory *advisory_copy(const Advisory *advisory)
{
    Advisory *copy = advisory_new(advisory->id);
    absorb(copy, advisory);
    copy->modified = g_strdup(advisory->modified);
    copy->spared = g_strdup(advisory->spared);
    copy->dependency = g_strdup(advisory->dependency);
    return copy;
}

/* An end that is no version cannot rule anything out. */
static gboolean span_holds(const VersionSpan *span, PackageEcosystem ecosystem, const char *version)
{
    if (!version_is_valid(ecosystem, version))
        return TRUE;
    return version_compare(ecosystem, version, span->introduced) >= 0 &&
           (!version_is_valid(ecosystem, span->fixed) ||
            version_compare(ecosystem, version, span->fixed) < 0) &&
           (!version_is_valid(ecosystem, span->last_affected) ||
            version_compare(ecosystem, version, span->last_affected) <= 0);
}

gboolean advisory_names_versions(const Advisory *advisory)
{
    return advisory->versions->len + advisory->spans->len > 0;
}

gboolean advisory_affects(const Advisory *advisory, PackageEcosystem ecosystem, const char *version)
{
    for (guint i = 0; i < advisory->versions->len; i++)
        if (version_compare(ecosystem, version, advisory->versions->pdata[i]) == 0)
            return TRUE;
    for (guint i = 0; i < advisory->spans->len; i++)
        if (span_holds(&g_array_index(advisory->spans, VersionSpan, i), ecosystem, version))
            return TRUE;
    return !advisory_names_versions(advisory) && !text_equal(advisory->spared, version);
}

gboolean advisory_reaches_range(const Advisory *advisory, PackageEcosystem ecosystem,
                                const char *range)
{
    for (guint i = 0; i < advisory->versions->len; i++)
        if (version_satisfies(ecosystem, advisory->versions->pdata[i], range))
            return TRUE;
    for (guint i = 0; i < advisory->spans->len; i++) {
        const VersionSpan *span = &g_array_index(advisory->spans, VersionSpan, i);
        if ((!span->fixed && !span->last_affected) ||
            version_satisfies(ecosystem, span->introduced, range) ||
            version_satisfies(ecosystem, span->last_affected, range))
            return TRUE;
    }
    return !advisory_names_versions(advisory) || !version_range_is_valid(ecosystem, range);
}

GPtrArray *advisories_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)advisory_free);
}

static gboolean are_one_flaw(const Advisory *a, const Advisory *b)
{
    for (guint i = 0; i < b->aliases->len; i++)
        if (goes_by(a, b->aliases->pdata[i]))
            return TRUE;
    return goes_by(a, b->id);
}

static void merge(GPtrArray *advisories, const Advisory *advisory)
{
    Advisory *kept = NULL;
    for (guint i = 0; i < advisories->len; i++) {
        Advisory *known = advisories->pdata[i];
        if (!are_one_flaw(known, advisory))
            continue;
        absorb(kept ? kept : known, kept ? known : advisory);
        if (kept)
            g_ptr_array_remove_index(advisories, i--);
        else
            kept = known;
    }
    if (!kept)
        g_ptr_array_add(advisories, advisory_copy(advisory));
}

static int compare_worst_first(const void *a, const void *b)
{
    return rank_of(*(const Advisory *const *)b) - rank_of(*(const Advisory *const *)a);
}

GPtrArray *advisories_affecting(const GPtrArray *advisories, PackageEcosystem ecosystem,
                                const char *version)
{
    GPtrArray *affecting = advisories_new();
    for (guint i = 0; i < advisories->len; i++)
        if (!version || advisory_affects(advisories->pdata[i], ecosystem, version))
            merge(affecting, advisories->pdata[i]);
    g_ptr_array_sort(affecting, compare_worst_first);
    return affecting;
}

Advisory *advisories_find(const GPtrArray *advisories, const char *id)
{
    for (guint i = 0; advisories && i < advisories->len; i++)
        if (text_equal(((Advisory *)advisories->pdata[i])->id, id))
            return advisories->pdata[i];
    return NULL;
}

static json_t *advisory_json(const Advisory *advisory, gboolean is_stored)
{
    json_t *fixes = json_array();
    g_autoptr(json_t) spans = json_array();
    for (guint i = 0; i < advisory->spans->len; i++) {
        const VersionSpan *span = &g_array_index(advisory->spans, VersionSpan, i);
        json_array_append_new(spans, json_pack("{s:s*, s:s*, s:s*}", "introduced", span->introduced,
                                               "fixed", span->fixed, "last_affected",
                                               span->last_affected));
        if (span->fixed && !json_list_has(fixes, span->fixed))
            json_array_append_new(fixes, json_text(span->fixed));
    }
    json_t *json =
        json_pack("{s:s, s:o, s:s?, s:s?, s:o, s:o*, s:s*}", "id", advisory->id, "aliases",
                  json_of_texts(advisory->aliases), "severity",
                  advisory->is_rated ? severity_name(advisory->severity) : NULL, "summary",
                  advisory->summary, "fixed_in", fixes, "malware",
                  advisory->is_malware ? json_true() : NULL, "dependency", advisory->dependency);
    if (is_stored)
        json_object_update_new(json, json_pack("{s:s*, s:s*, s:o, s:O}", "spared", advisory->spared,
                                               "modified", advisory->modified, "versions",
                                               json_of_texts(advisory->versions), "spans", spans));
    return json;
}

static json_t *list_json(const GPtrArray *advisories, gboolean is_stored)
{
    json_t *list = json_array();
    for (guint i = 0; i < advisories->len; i++)
        json_array_append_new(list, advisory_json(advisories->pdata[i], is_stored));
    return list;
}

json_t *advisories_json(const GPtrArray *advisories)
{
    return list_json(advisories, FALSE);
}

json_t *advisories_stored_json(const GPtrArray *advisories)
{
    return list_json(advisories, TRUE);
}

static Advisory *advisory_from_json(const json_t *json)
{
    Advisory *advisory = advisory_new(member_text(json, "id"));
    const char *severity = member_text(json, "severity");
    advisory->is_rated |= severity && severity_parse(severity, &advisory->severity);
    advisory->is_malware |= member_is_true(json, "malware");
    advisory->modified = g_strdup(member_text(json, "modified"));
    advisory->summary = g_strdup(member_text(json, "summary"));
    advisory->spared = g_strdup(member_text(json, "spared"));
    advisory->dependency = g_strdup(member_text(json, "dependency"));
    size_t i;
    const json_t *item;
    json_array_foreach(member_get(json, "aliases"), i, item)
        advisory_add_alias(advisory, json_string_value(item));
    json_texts_into(advisory->versions, member_get(json, "versions"));
    json_array_foreach(member_get(json, "spans"), i, item)
        advisory_add_span(advisory, member_text(item, "introduced"), member_text(item, "fixed"),
                          member_text(item, "last_affected"));
    return advisory;
}

GPtrArray *advisories_from_json(const json_t *list)
{
    GPtrArray *advisories = advisories_new();
    for (size_t i = 0; i < json_array_size(list); i++)
        if (member_text(json_array_get(list, i), "id"))
            g_ptr_array_add(advisories, advisory_from_json(json_array_get(list, i)));
    return advisories;
}
