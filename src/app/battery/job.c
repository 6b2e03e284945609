/* The battery on a schedule. */
#include "app/battery/runs.h"
#include "app/jobs/job_kind.h"
#include "app/jobs/planner.h"
#include "app/jobs/sweep.h"
#include "base/clock.h"
#include "collect/battery/probe.h"
#include "rules/battery/verification.h"

#define KIND "battery"

/* Enough that stalled hosts hold up no others, and few enough not to choke a modest link. */
enum {
    RUNS_AT_ONCE = 512
};

static gboolean wants(const Entry *entry, const Settings *settings, JobWish *wish)
{
    if (!verification_is_scheduled(entry))
        return FALSE;
    wish->due = verification_due(entry, settings);
    wish->input = g_strdup(checked_claims_digest(entry->claims).hex);
    return TRUE;
}

static void on_probe_done(const ProbeResult *result, gpointer data)
{
    JobBatch *batch = data;
    Job *job = batch->jobs->pdata[0];
    batch->state = NULL;
    batch->free_state = NULL;
    if (result->own_fault == NET_OFFLINE) {
        /* An offline server would otherwise fill every history with aborted runs. */
        job_skip(job);
    } else if (run_outcome(result->run) == RUN_ABORTED) {
        job->result = json_incref(result->run);
        job_fail(job, "%s", member_text(result->run, "reason"));
        job->next = clock_now() + result->retry_seconds;
    } else {
        job->result = json_incref(result->run);
        job_done(job);
    }
    job_batch_finish(batch);
}

static void start(JobBatch *batch)
{
    Job *job = batch->jobs->pdata[0];
    if (!entry_claim(job->entry, "homepage")) { /* dropped since the job was planned */
        job_done(job);
        job_batch_finish(batch);
        return;
    }
    batch->state =
        probe_start(batch->net, batch->sandbox, job->entry->claims, on_probe_done, batch);
    batch->free_state = (GDestroyNotify)probe_cancel;
}

static gboolean save(App *app, GPtrArray *jobs, GError **error)
{
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        g_autoptr(Entry) entry = battery_save_run(app, job->subject, job->result, error);
        if (!entry)
            return FALSE;
    }
    return TRUE;
}

const JobKind battery_job = {
    .name = KIND,
    .summary = "Automated checks of homepages, prices and endpoints",
    .wants = wants,
    .period_setting = "battery.interval_hours",
    .start = start,
    .save = save,
    .concurrency = RUNS_AT_ONCE,
    .is_exclusive = TRUE,
};

gboolean battery_request_run(App *app, const char *id, GError **error)
{
    /* An entry that has just come back has no job yet, and the planner would date one from its
     * last run. */
    Planner planner = {app, (const JobKind *const[]){&battery_job, NULL}};
    return planner_plan_entries(&planner, (const char *const[]){id, NULL}, error) &&
           sweep_request(app, KIND, id, error);
}
