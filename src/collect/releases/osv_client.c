#include "collect/releases/osv_client.h"

#include "base/json_write.h"
#include "base/text.h"
#include "formats/sources/osv.h"

enum {
    MAX_QUERIES = 1000,
    MAX_PAGES = 20,
    MAX_ADVISORIES = 1000, /* of one package; each costs a request */
};

static const Quota quota = {"osv", "osv"};

static void question_clear(gpointer data)
{
    OsvQuestion *question = data;
    package_free(question->package);
    g_clear_pointer(&question->known, g_ptr_array_unref);
    g_clear_pointer(&question->advisories, g_ptr_array_unref);
    g_clear_error(&question->error);
}

GArray *osv_questions_new(void)
{
    GArray *questions = g_array_new(FALSE, FALSE, sizeof(OsvQuestion));
    g_array_set_clear_func(questions, question_clear);
    return questions;
}

OsvQuestion *osv_questions_add(GArray *questions, const Package *package, const char *version)
{
    g_assert(!package->registry && osv_ecosystem_name(package->ecosystem));
    OsvQuestion question = {package_new(package->ecosystem, package->name, version)};
    g_array_append_val(questions, question);
    return &g_array_index(questions, OsvQuestion, questions->len - 1);
}

static json_t *query_of(const Package *package)
{
    return json_pack("{s{ss ss} ss*}", "package", "ecosystem",
                     osv_ecosystem_name(package->ecosystem), "name", package->name, "version",
                     *package->version ? package->version : NULL);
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

/* Sets each id, as a key of `ids`, to its time of change. */
static gboolean read_pages(Survey *survey, json_t *query, json_t *first, json_t *ids,
                           GError **error)
{
    g_autoptr(json_t) result = json_incref(first);
    for (int page = 0; page < MAX_PAGES; page++) {
        const json_t *vulns = member_get(result, "vulns");
        if (!json_is_object(result) || (vulns && !json_is_array(vulns)))
            return survey_fail_shape(error);
        for (size_t i = 0; i < json_array_size(vulns); i++) {
            const char *id = member_text(json_array_get(vulns, i), "id");
            if (text_is_empty(id))
                return survey_fail_shape(error);
            member_set_text(ids, id, member_text(json_array_get(vulns, i), "modified"));
        }
        if (json_object_size(ids) > MAX_ADVISORIES)
            return survey_fail(error, SURVEY_FAILED, "the package has more than %d advisories",
                               MAX_ADVISORIES);
        const char *token = member_text(result, "next_page_token");
        if (text_is_empty(token))
            return TRUE;
        member_set_text(query, "page_token", token);
        g_autoptr(json_t) queries = json_pack("[O]", query);
        g_autoptr(json_t) results = post_queries(survey, queries, error);
        if (!results)
            return FALSE;
        json_decref(result);
        result = json_incref(json_array_get(results, 0));
    }
    return survey_fail(error, SURVEY_FAILED, "the list of advisories has more than %d pages",
                       MAX_PAGES);
}

/* An advisory whose details cannot be had is still listed, with what was known of it before.
 * `records` holds those that this round has fetched. */
static Advisory *fetch_advisory(Survey *survey, OsvQuestion *question, const char *id,
                                const char *modified, json_t *records)
{
    const Advisory *known = advisories_find(question->known, id);
    if (known && modified && text_equal(known->modified, modified))
        return advisory_copy(known);
    if (!json_object_get(records, id)) {
        g_autofree char *encoded = url_part(id);
        g_autofree char *url = survey_url(survey, "sources.osv_url", "/v1/vulns/%s", encoded);
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) record = survey_json(survey, &quota, &(NetRequest){.url = url}, &error);
        if (record && (member_get(record, "id") || survey_fail_shape(&error)))
            json_object_set(records, id, record);
        else if (survey_found_nothing(error))
            member_set(records, id, NULL);
        else if (!question->error)
            question->error = g_steal_pointer(&error);
    }
    const json_t *record = member_get(records, id);
    return record || !known ? osv_advisory(id, record, question->package) : advisory_copy(known);
}

static void answer(Survey *survey, OsvQuestion *question, json_t *query, json_t *result,
                   json_t *records)
{
    g_autoptr(json_t) ids = json_object();
    if (!read_pages(survey, query, result, ids, &question->error))
        return;
    question->advisories = advisories_new();
    const char *id;
    json_t *modified;
    json_object_foreach(ids, id, modified) {
        Advisory *advisory =
            fetch_advisory(survey, question, id, json_string_value(modified), records);
        /* OSV's own word on a version stands, whatever the ranges say. */
        const Package *package = question->package;
        if (advisory && *package->version &&
            !advisory_affects(advisory, package->ecosystem, package->version))
            advisory_add_version(advisory, package->version);
        if (advisory)
            g_ptr_array_add(question->advisories, advisory);
    }
}

static void ask_together(Survey *survey, OsvQuestion *questions, guint count)
{
    g_autoptr(json_t) queries = json_array(), records = json_object();
    for (guint i = 0; i < count; i++)
        json_array_append_new(queries, query_of(questions[i].package));
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) results = post_queries(survey, queries, &error);
    for (guint i = 0; i < count; i++) {
        if (results)
            answer(survey, &questions[i], json_array_get(queries, i), json_array_get(results, i),
                   records);
        else
            questions[i].error = g_error_copy(error);
    }
}

void osv_ask(Survey *survey, GArray *questions)
{
    for (guint start = 0; start < questions->len; start += MAX_QUERIES)
        ask_together(survey, &g_array_index(questions, OsvQuestion, start),
                     MIN(MAX_QUERIES, questions->len - start));
}
