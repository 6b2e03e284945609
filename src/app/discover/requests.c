#include "app/discover/discover.h"
#include "app/jobs/job_kind.h"
#include "base/clock.h"
#include "collect/sources/github_api.h"
#include "formats/listing_request.h"
#include "record/repo.h"

#define REPO_SETTING "discover.requests_repo"

enum {
    PAGE_SIZE = 100,
    MOST_PAGES = 20,
};

static void take_issue(Discovery *discovery, const char *repo, const json_t *issue)
{
    /* GitHub lists pull requests among the issues. */
    if (member_get(issue, "pull_request"))
        return;
    g_autofree char *place =
        g_strdup_printf("%s#%" G_GINT64_FORMAT, repo, member_integer(issue, "number", 0));
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) claims = listing_request_read(member_text(issue, "body"), &cause);
    if (claims)
        discovery_add_request(discovery, claims, place);
    else if (error_code(cause) != ERROR_NOT_FOUND)
        app_notice(discovery->app, "passed over %s: %s", place, cause->message);
}

/* Not by label: GitHub gives a form's label only where that label exists. */
static gboolean read_issues(Discovery *discovery, Survey *survey, const char *repo, GError **error)
{
    for (int page = 1; page <= MOST_PAGES; page++) {
        g_autofree char *path = g_strdup_printf("/repos/%s/issues?state=open&per_page=%d&page=%d",
                                                repo, PAGE_SIZE, page);
        g_autoptr(json_t) issues = github_get(survey, path, error);
        if (!issues || (!json_is_array(issues) && !survey_fail_shape(error)))
            return FALSE;
        for (size_t i = 0; i < json_array_size(issues); i++)
            take_issue(discovery, repo, json_array_get(issues, i));
        if (json_array_size(issues) < PAGE_SIZE || discovery_is_full(discovery))
            return TRUE;
    }
    discovery_note_problem(discovery, "only the newest %d open issues of %s were read",
                           PAGE_SIZE * MOST_PAGES, repo);
    return TRUE;
}

static gboolean discover_requests(Discovery *discovery, const char *argument, GError **error)
{
    const char *given = argument ? argument : settings_text(discovery->app->settings, REPO_SETTING);
    if (!given)
        return fail(error, ERROR_INPUT, "give requests:OWNER/NAME, or set " REPO_SETTING);
    g_autofree char *repo = repo_parse(given, error);
    if (!repo)
        return FALSE;
    if (!repo_is_on_github(repo))
        return fail(error, ERROR_INPUT, "%s is not on GitHub", repo);
    Survey survey = {&discovery->fetcher, clock_now()};
    if (read_issues(discovery, &survey, repo, error))
        return TRUE;
    g_prefix_error(error, "cannot read the issues of %s: ", repo);
    return FALSE;
}

const Discoverer requests_discoverer = {
    "requests",
    "requests:OWNER/NAME",
    "Open listing requests, which become candidates",
    discover_requests,
};

static gboolean plan(App *app, JobPlan *jobs, G_GNUC_UNUSED GError **error)
{
    const char *repo = settings_text(app->settings, REPO_SETTING);
    if (repo)
        job_plan_add(jobs, repo, (JobWish){0});
    return TRUE;
}

static gboolean run(JobBatch *batch, G_GNUC_UNUSED GError **error)
{
    Job *job = batch->jobs->pdata[0];
    job->result = json_array();
    g_autoptr(json_t) problems = json_array();
    Discovery discovery = {batch->app, *batch->fetcher, .limit = G_MAXINT64, .found = job->result,
                           .problems = problems};
    Survey survey = {batch->fetcher, clock_now()};
    g_autoptr(GError) cause = NULL;
    if (read_issues(&discovery, &survey, job->subject, &cause))
        job_done(job);
    else if (survey_error_is(cause, SURVEY_OFFLINE))
        job_skip(job);
    else if (survey_error_is(cause, SURVEY_POSTPONED))
        job_postpone(job, survey.closed_until, cause->message);
    else
        job_fail(job, "%s", cause->message);
    if (json_array_size(problems) > 0)
        job_fail(job, "%s", json_string_value(json_array_get(problems, 0)));
    return TRUE;
}

static gboolean save(App *app, GPtrArray *jobs, GError **error)
{
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        g_autoptr(json_t) taken = discovery_take(app, job->result, FALSE, error);
        if (!taken)
            return FALSE;
    }
    return TRUE;
}

const JobKind listing_requests_kind = {
    .name = "listing_requests",
    .summary = "Listing requests made as GitHub issues",
    .plan = plan,
    .period_seconds = HOUR_SECONDS,
    .run = run,
    .save = save,
};
