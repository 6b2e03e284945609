/* OSV's advisories against the latest release of each package that counts. */
#include "formats/upstreams/osv.h"
#include "base/json_write.h"
#include "collect/sources/releases.h"
#include "collect/sources/source.h"

enum {
    MAX_QUERIES = 1000,
    MAX_PAGES = 20,
    MAX_ADVISORIES = 200, /* of one release; each costs a request */
};

static const Quota quota = {"osv", "osv"};

static const char *version_to_check(const Entry *entry, const Ecosystem *ecosystem)
{
    const char *version = member_text(entry->signals[ecosystem->release].value, "version");
    return version && package_counts(entry, ecosystem) ? version : NULL;
}

static char *question(const Entry *entry)
{
    GString *releases = g_string_new(NULL);
    for (const Ecosystem *each = ecosystems; each < ecosystems + ECOSYSTEM_COUNT; each++)
        if (version_to_check(entry, each))
            g_string_append_printf(releases, "%s %s %s\n", each->name,
                                   entry_claim(entry, each->claim), version_to_check(entry, each));
    return g_string_free(releases, releases->len == 0);
}

/* One release of one entry. */
typedef struct {
    Inquiry *inquiry;
    const Ecosystem *ecosystem;
    json_t *query;
    json_t *ids; /* as keys; NULL until all its pages are in */
} Check;

static void check_clear(gpointer data)
{
    json_decref(((Check *)data)->query);
    json_decref(((Check *)data)->ids);
}

static json_t *post_queries(Survey *survey, json_t *queries, GError **error)
{
    g_autoptr(json_t) batch = json_pack("{sO}", "queries", queries);
    g_autofree char *text = json_write(batch, JSON_STYLE_COMPACT);
    g_autofree char *url = survey_url(survey, "sources.osv_url", "/v1/querybatch");
    NetRequest request = {
        .url = url,
        .body = text,
        .headers = (const char *const[]){"Content-Type: application/json", NULL},
    };
    g_autoptr(json_t) body = survey_json(survey, &quota, &request, error);
    if (!body)
        return NULL;
    json_t *results = member_get(body, "results");
    if (json_array_size(results) == json_array_size(queries))
        return json_incref(results);
    survey_fail_shape(error);
    return NULL;
}

static gboolean read_pages(Survey *survey, Check *check, json_t *first, GError **error)
{
    g_autoptr(json_t) ids = json_object();
    g_autoptr(json_t) result = json_incref(first);
    for (int page = 0; page < MAX_PAGES; page++) {
        const json_t *vulns = member_get(result, "vulns");
        if (!json_is_object(result) || (vulns && !json_is_array(vulns)))
            return survey_fail_shape(error);
        for (size_t i = 0; i < json_array_size(vulns); i++) {
            const char *id = member_text(json_array_get(vulns, i), "id");
            if (!id || !*id)
                return survey_fail_shape(error);
            if (json_object_size(ids) < MAX_ADVISORIES)
                member_set(ids, id, json_true());
        }
        const char *token = member_text(result, "next_page_token");
        if (!token || !*token) {
            check->ids = g_steal_pointer(&ids);
            return TRUE;
        }
        member_set_text(check->query, "page_token", token);
        g_autoptr(json_t) queries = json_pack("[O]", check->query);
        g_autoptr(json_t) results = post_queries(survey, queries, error);
        if (!results)
            return FALSE;
        json_decref(result);
        result = json_incref(json_array_get(results, 0));
    }
    return survey_fail(error, SURVEY_FAILED, "the list of advisories has more than %d pages",
                       MAX_PAGES);
}

static void list_ids(Survey *survey, Check *checks, guint count)
{
    g_autoptr(json_t) queries = json_array();
    for (guint i = 0; i < count; i++)
        json_array_append(queries, checks[i].query);
    g_autoptr(GError) batch_error = NULL;
    g_autoptr(json_t) results = post_queries(survey, queries, &batch_error);
    for (guint i = 0; i < count; i++) {
        g_autoptr(GError) error = NULL;
        if (!results || !read_pages(survey, &checks[i], json_array_get(results, i), &error))
            inquiry_fail(checks[i].inquiry, results ? error : batch_error);
    }
}

/* An advisory whose details cannot be had is still listed, with what was known of it before. */
static json_t *fetch_advisory(Survey *survey, const Check *check, const char *id)
{
    const char *package = member_text(member_get(check->query, "package"), "name");
    g_autofree char *encoded = url_part(id);
    g_autofree char *url = survey_url(survey, "sources.osv_url", "/v1/vulns/%s", encoded);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) record = survey_json(survey, &quota, &(NetRequest){.url = url}, &error);
    if (record && (member_get(record, "id") || survey_fail_shape(&error)))
        return osv_advisory(id, record, package);
    if (!survey_found_nothing(error))
        inquiry_fail(check->inquiry, error);
    const json_t *before = check->inquiry->entry->signals[SIGNAL_ADVISORIES].value;
    json_t *known =
        osv_find(member_get(member_get(before, check->ecosystem->name), "advisories"), id);
    return known ? json_incref(known) : osv_advisory(id, NULL, package);
}

static json_t *describe_release(Survey *survey, const Check *check)
{
    json_t *advisories = json_array();
    const char *id = NULL;
    json_t *unused = NULL;
    json_object_foreach(check->ids, id, unused) {
        g_autoptr(json_t) advisory = fetch_advisory(survey, check, id);
        if (advisory)
            osv_merge(advisories, advisory);
    }
    return json_pack("{sO so}", "version", member_get(check->query, "version"), "advisories",
                     advisories);
}

static void answer(Survey *survey, Inquiry *inquiry, const GArray *checks)
{
    if (inquiry->error)
        return;
    json_t *releases = json_object();
    for (guint i = 0; i < checks->len; i++) {
        const Check *check = &g_array_index(checks, Check, i);
        if (check->inquiry == inquiry)
            member_set(releases, check->ecosystem->name, describe_release(survey, check));
    }
    inquiry_answer(inquiry, SIGNAL_ADVISORIES, releases);
}

static void add_checks(GArray *checks, Inquiry *inquiry)
{
    for (const Ecosystem *each = ecosystems; each < ecosystems + ECOSYSTEM_COUNT; each++) {
        const char *version = version_to_check(inquiry->entry, each);
        if (!version)
            continue;
        g_autofree char *name = package_name_of(inquiry->entry, each);
        Check check = {inquiry, each,
                       json_pack("{s{ss ss} ss}", "package", "ecosystem", each->label, "name", name,
                                 "version", version)};
        g_array_append_val(checks, check);
    }
}

static void ask_together(Survey *survey, GPtrArray *inquiries)
{
    g_autoptr(GArray) checks = g_array_new(FALSE, FALSE, sizeof(Check));
    g_array_set_clear_func(checks, check_clear);
    for (guint i = 0; i < inquiries->len; i++)
        add_checks(checks, inquiries->pdata[i]);
    for (guint start = 0; start < checks->len; start += MAX_QUERIES)
        list_ids(survey, &g_array_index(checks, Check, start),
                 MIN(MAX_QUERIES, checks->len - start));
    for (guint i = 0; i < inquiries->len; i++)
        answer(survey, inquiries->pdata[i], checks);
}

const Source osv_source = {
    .name = "osv",
    .signals = SIGNAL_BIT(SIGNAL_ADVISORIES),
    .question = question,
    .ask_together = ask_together,
};
