/* The scheduled reading of releases: the newest of every packaged server, and any other that a
 * look-up has asked about. It never starts a program. */
#include "app/ledger.h"
#include "app/releases/observe.h"
#include "app/releases/requests.h"
#include "base/text.h"
#include "base/translatable.h"
#include "formats/server_json.h"
#include "rules/lifecycle.h"
#include "rules/register/register.h"
#include "rules/releases/entry_packages.h"
#include "rules/sources/advisories.h"
#include "store/entry_store.h"
#include "store/release_request_store.h"
#include "store/server_version_store.h"

enum {
    BATCH_SIZE = 50
};

/* A package that belongs to another project says nothing of this one. */
static GPtrArray *packages_to_read(const Entry *entry)
{
    GPtrArray *packages = entry_packages(entry);
    for (guint i = packages->len; i-- > 0;) {
        const Ecosystem *ecosystem = entry_main_ecosystem(entry, packages->pdata[i]);
        if (ecosystem && package_link(entry, ecosystem) == LINK_FOREIGN)
            g_ptr_array_remove_index(packages, i);
    }
    return packages;
}

static gboolean wants(const Entry *entry, G_GNUC_UNUSED const Settings *settings, JobWish *wish)
{
    gboolean is_awaited = !entry->hidden && lifecycle_state(entry) == STATE_CANDIDATE;
    if (!text_equal(entry_kind(entry), KIND_MCP) || !(entry_is_public(entry) || is_awaited))
        return FALSE;
    g_autoptr(GPtrArray) packages = packages_to_read(entry);
    GString *input = g_string_new(NULL);
    for (guint i = 0; i < packages->len; i++) {
        g_autofree char *purl = package_purl(packages->pdata[i]);
        const char *latest = entry_latest_version(entry, packages->pdata[i]),
                   *listed = entry_claim(entry, "version");
        g_string_append_printf(input, "%s %s %s\n", purl, latest ? latest : "",
                               listed ? listed : "");
    }
    wish->input = g_string_free(input, input->len == 0);
    return wish->input != NULL;
}

/* Knowing of no registry to ask is how a site is set up, and no failure. */
static void end_job(Job *job, const ReleaseReader *reader, const GError *error)
{
    if (!error || error_code(error) == ERROR_CONFLICT)
        job_done(job);
    else if (survey_error_is(error, SURVEY_OFFLINE))
        job_skip(job);
    else if (survey_error_is(error, SURVEY_POSTPONED))
        job_postpone(job, reader->survey.closed_until, error->message);
    else if (!survey_error_is(error, SURVEY_STOPPED))
        job_fail(job, "%s", error->message);
}

/* The newest of each, and then whatever its latest listing installs. */
static GPtrArray *releases_to_read(Store *store, const Entry *entry, GError **error)
{
    VersionQuery query = {.include_private = TRUE,
                          .name = entry_claim(entry, "registry_name"),
                          .only_latest = TRUE,
                          .limit = 1};
    g_autoptr(json_t) page = query.name ? server_versions_page(store, &query, error) : json_array();
    if (!page)
        return NULL;
    g_autoptr(GPtrArray) listed =
        server_packages(member_get(member_get(json_array_get(page, 0), "body"), "server"));
    GPtrArray *packages = packages_to_read(entry);
    if (packages->len > 0)
        g_ptr_array_extend_and_steal(packages, entry_releases_among(entry, listed));
    return packages;
}

static gboolean is_observed(const json_t *observations, const Package *package)
{
    g_autofree char *purl = package_purl_without_version(package);
    for (size_t i = 0; *package->version && i < json_array_size(observations); i++) {
        const json_t *body = member_get(json_array_get(observations, i), "body");
        if (text_equal(member_text(body, "package"), purl) &&
            text_equal(member_text(body, "version"), package_exact_version(package)))
            return TRUE;
    }
    return FALSE;
}

static void observe_each(Job *job, ReleaseReader *reader, const Entry *entry,
                         const GPtrArray *packages, json_t *read)
{
    g_autoptr(GError) failure = NULL;
    job->result = json_pack("{s:s, s:[]}", "entry", entry->id, "observations");
    for (guint i = 0; i < packages->len; i++) {
        if (is_observed(member_get(job->result, "observations"), packages->pdata[i]))
            continue;
        g_autoptr(GError) error = NULL;
        json_t *observation = release_observe(reader, entry, packages->pdata[i], read, &error);
        json_array_append_new(member_get(job->result, "observations"), observation);
        if (!failure)
            failure = g_steal_pointer(&error);
    }
    end_job(job, reader, failure);
}

/* A request's subject is "ENTRY PURL ASKED". */
static gboolean observe_request(Job *job, ReleaseReader *reader, json_t *read, GError **error)
{
    g_auto(GStrv) words = g_strsplit(job->subject, " ", 3);
    g_autoptr(Entry) entry = NULL;
    if (!entry_store_get(reader->app->store, words[0], &entry, error))
        return FALSE;
    g_autoptr(Package) package = g_strv_length(words) == 3 ? package_from_purl(words[1]) : NULL;
    if (!entry || !package || !entry_names_package(entry, package)) {
        job_done(job);
        return TRUE;
    }
    g_autoptr(GPtrArray) packages = packages_new();
    g_ptr_array_add(packages, package_with_version(package, words[2]));
    observe_each(job, reader, entry, packages, read);
    return TRUE;
}

static gboolean run(JobBatch *batch, GError **error)
{
    g_autoptr(ReleaseReader) reader = release_reader_for_job(batch, error);
    g_autoptr(json_t) read = json_object();
    for (guint i = 0; reader && i < batch->jobs->len && !g_cancellable_is_cancelled(batch->stop);
         i++) {
        Job *job = batch->jobs->pdata[i];
        g_autoptr(GPtrArray) packages =
            job->entry ? releases_to_read(batch->app->store, job->entry, error) : NULL;
        if (packages)
            observe_each(job, reader, job->entry, packages, read);
        else if (job->entry || !observe_request(job, reader, read, error))
            return FALSE;
    }
    return reader != NULL;
}

static gboolean save(App *app, GPtrArray *jobs, GError **error)
{
    g_autoptr(GPtrArray) confirmed = entries_new();
    for (guint i = 0; i < jobs->len; i++) {
        const json_t *result = ((const Job *)jobs->pdata[i])->result,
                     *observations = member_get(result, "observations");
        g_autoptr(Entry) entry = NULL;
        gboolean is_confirmed = FALSE;
        if (!entry_store_get(app->store, member_text(result, "entry"), &entry, error))
            return FALSE;
        for (size_t j = 0; entry && j < json_array_size(observations); j++)
            if (!release_record(app, entry, json_array_get(observations, j), &is_confirmed, error))
                return FALSE;
        if (is_confirmed)
            g_ptr_array_add(confirmed, g_steal_pointer(&entry));
    }
    g_autoptr(json_t) body = json_object();
    return confirmed->len == 0 ||
           ledger_append_batch(app, confirmed,
                               &(Row){ROW_OBSERVATION, TOPIC_INSPECTION_UNCHANGED, "assay", body},
                               error);
}

static void plan_request(const ReleaseRequest *request, gpointer plan)
{
    g_autofree char *subject =
        g_strjoin(" ", request->entry, request->package, request->asked, NULL);
    job_plan_add(plan, subject, (JobWish){0});
}

static gboolean plan_requests(App *app, JobPlan *plan, GError **error)
{
    return release_requests_each(app->store, app_now(app) - RELEASE_REQUEST_DAYS * DAY_SECONDS,
                                 plan_request, plan, error);
}

const JobKind release_job = {
    .name = "release",
    .summary = N_("The newest releases of packaged servers"),
    .wants = wants,
    .period_setting = "sources.every_hours",
    .run = run,
    .save = save,
    .batch_size = BATCH_SIZE,
    /* A new entry's newest release is compared with one that was asked about. */
    .after = (const char *const[]){"npm_release", "pypi_release", "release_request", NULL},
};

const JobKind release_request_job = {
    .name = "release_request",
    .summary = N_("Releases that look-ups asked about"),
    .plan = plan_requests,
    .period_setting = "sources.every_hours",
    .run = run,
    .save = save,
    .batch_size = BATCH_SIZE,
};
