#include "app/jobs/job_kind.h"
#include "app/ledger.h"
#include "rules/lapse.h"
#include "rules/lifecycle.h"
#include "store/entry_store.h"

static gboolean wants(const Entry *entry, const Settings *settings, JobWish *wish)
{
    g_autoptr(json_t) lapse = entry_is_public(entry) ? lapse_next(entry, settings) : NULL;
    if (lapse)
        *wish = (JobWish){member_instant(lapse, "at"), g_strdup(member_text(lapse, "what"))};
    return lapse != NULL;
}

/* There is nothing to fetch: all is worked out when saving, from the entry as it then stands. */
static gboolean run(JobBatch *batch, G_GNUC_UNUSED GError **error)
{
    for (guint i = 0; i < batch->jobs->len; i++) {
        Job *job = batch->jobs->pdata[i];
        job->result = json_object();
        job_done(job);
    }
    return TRUE;
}

static gboolean record_lapses(App *app, Job *job, GError **error)
{
    g_autoptr(Entry) entry = NULL;
    if (!entry_store_get(app->store, job->subject, &entry, error))
        return FALSE;
    for (;;) {
        g_autoptr(json_t) lapse = entry ? lapse_next(entry, app->settings) : NULL;
        if (!lapse || member_instant(lapse, "at") > app_now(app)) {
            job->next = lapse ? member_instant(lapse, "at") : 0;
            return TRUE;
        }
        if (!ledger_append(app, entry, &(Row){ROW_OBSERVATION, TOPIC_LAPSE, "assay", lapse}, error))
            return FALSE;
    }
}

static gboolean save(App *app, GPtrArray *jobs, GError **error)
{
    for (guint i = 0; i < jobs->len; i++)
        if (!record_lapses(app, jobs->pdata[i], error))
            return FALSE;
    return TRUE;
}

const JobKind lapses_job = {
    "lapses",         "Passes and reviews that run out",
    .wants = wants,   .run = run,
    .save = save,     .batch_size = 200,
    .is_local = TRUE,
};
