#include "app/company/inspecting.h"

#include "app/company/draft.h"
#include "app/guard/declared.h"
#include "app/jobs/job_kind.h"
#include "app/register/inspection.h"
#include "app/releases/advisories.h"
#include "base/text.h"
#include "collect/mcp/survey.h"
#include "store/company/request_store.h"

static json_t *inspect_address(ReleaseReader *reader, NetClient *net, const char *url,
                               GError **error)
{
    McpTarget server = inspection_target(reader->app->settings);
    server.url = url;
    server.net = net;
    g_autoptr(json_t) survey = mcp_survey(&server, error);
    if (member_get(survey, "inconclusive"))
        return fail_null(error, ERROR_UNAVAILABLE, "%s", member_text(survey, "cause"));
    return survey ? inspection_of_survey(reader->scanner, survey) : NULL;
}

static json_t *advisories_in_brief(const GPtrArray *advisories)
{
    json_t *list = json_array();
    for (guint i = 0; i < advisories->len; i++) {
        const Advisory *advisory = advisories->pdata[i];
        json_array_append_new(
            list, json_pack("{s:s, s:s?, s:b, s:s?}", "id", advisory->id, "severity",
                            advisory->is_rated ? severity_name(advisory->severity) : NULL,
                            "malware", advisory->is_malware, "dependency", advisory->dependency));
    }
    return list;
}

/* A private registry may hide a whole package from whoever lacks its credentials. */
static gboolean shows_package(ReleaseReader *reader, const Package *package)
{
    g_autoptr(Package) placed = registries_place(&reader->registries, package);
    if (!placed->registry && package->ecosystem != PACKAGE_IMAGE)
        return TRUE;
    g_autoptr(Package) any = package_with_version(package, NULL);
    g_autoptr(GError) cause = NULL;
    g_autoptr(Release) release = release_resolve(reader, any, &cause);
    return release != NULL;
}

static json_t *inspect_release(ReleaseReader *reader, const Package *package, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Release) release = release_resolve(reader, package, &cause);
    g_autoptr(ReleaseContents) contents = release ? release_read(reader, release, &cause) : NULL;
    g_autoptr(ReleaseRating) rating =
        contents ? release_rate(reader, contents, NULL, &cause) : NULL;
    if (!rating && error_code(cause) != ERROR_NOT_FOUND && error_code(cause) != ERROR_INPUT)
        return fail_null(error, ERROR_UNAVAILABLE, "%s", cause->message);
    gboolean is_missing = !release && g_error_matches(cause, ASSAY_ERROR, ERROR_NOT_FOUND) &&
                          shows_package(reader, package);
    if (!rating)
        return json_pack("{s:o, s:b}", "cause", json_text(cause->message), "is_missing",
                         is_missing);
    g_autofree char *shortfall = NULL;
    g_autoptr(AdvisoryCheck) check =
        advisories_check_release(reader, release->package, contents, &shortfall);
    json_t *inspection = json_copy(rating->inspection);
    member_set(inspection, "is_from_source", json_true());
    member_set(inspection, "release",
               json_pack("{s:s, s:s, s:o?, s:s, s:o, s:o}", "version", release->package->version,
                         "digest", release->digest, "declared", declared_list_of(contents), "tier",
                         tier_risk_names[rating->tier], "findings", findings_json(rating->findings),
                         "advisories", advisories_in_brief(check->advisories)));
    return inspection;
}

gboolean inspect_undecided(ReleaseReader *reader, NetClient *net, const char *target,
                           json_t **inspection, GError **error)
{
    *inspection = NULL;
    g_auto(DecisionDraft) draft = {0};
    if (!decision_draft(reader->app, &(DraftQuestion){target}, &draft, error))
        return FALSE;
    const char *url = draft.decision->url;
    const Naming *scope = decision_scope_to_inspect(draft.decision);
    g_autoptr(Package) package = scope ? naming_package(scope) : NULL;
    if (package) {
        *inspection = inspect_release(reader, package, error);
        /* An entry can be allowed though one of its packages is gone. */
        if (scope != &g_array_index(draft.decision->scopes, Naming, 0))
            json_object_del(*inspection, "is_missing");
        return *inspection != NULL;
    }
    return !net || !url || !text_is_web_url(url) || draft.decision->digest ||
           (*inspection = inspect_address(reader, net, url, error));
}

static gboolean plan(App *app, JobPlan *jobs, GError **error)
{
    g_autoptr(json_t) open = request_store_page(app->store, FALSE, 0, G_MAXINT, error);
    json_t *request;
    size_t i;
    json_array_foreach(open, i, request) {
        g_autofree char *subject =
            g_strdup_printf("%" G_GINT64_FORMAT, member_integer(request, "number", 0));
        if (!member_get(request, "inspected_at"))
            job_plan_add(jobs, subject, (JobWish){0});
    }
    return open != NULL;
}

static gint64 request_of(const Job *job)
{
    return g_ascii_strtoll(job->subject, NULL, 10);
}

/* Jobs' failures are public, so they do not say what was asked for. */
static gboolean run(JobBatch *batch, GError **error)
{
    Job *job = batch->jobs->pdata[0];
    g_autoptr(json_t) request = NULL;
    json_t *inspection = NULL;
    g_autoptr(ReleaseReader) reader = release_reader_for_job(batch, error);
    if (!reader || !request_store_get(batch->app->store, request_of(job), &request, error))
        return FALSE;
    if (inspect_undecided(reader, batch->net, member_text(request, "target"), &inspection, NULL)) {
        job->result = json_pack("{s:o?}", "inspection", inspection);
        job_done(job);
    } else if (batch->app->offline) {
        job_skip(job);
    } else {
        job_fail(job, "it could not be inspected");
    }
    return TRUE;
}

static gboolean save(App *app, GPtrArray *jobs, GError **error)
{
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        if (!request_store_inspected(app->store, request_of(job),
                                     member_get(job->result, "inspection"), app_now(app), error))
            return FALSE;
    }
    return TRUE;
}

const JobKind request_inspection_job = {
    .name = "requested",
    .summary = "Inspection of what staff ask to use",
    .plan = plan,
    .run = run,
    .save = save,
    .concurrency = 2,
};
