#include "app/sources/source_job.h"

#include "base/clock.h"
#include "store/memo_store.h"

gboolean entry_is_swept(const Entry *entry)
{
    /* What an operator hid may be shown again at any time, so it is kept up to date. */
    gboolean has_left = entry->hidden && entry->hidden_via;
    return !has_left && entry->decided_state != STATE_DELISTED &&
           entry->decided_state != STATE_REJECTED;
}

gboolean source_job_wanted(const Source *source, const Entry *entry, JobWish *wish)
{
    wish->input = entry_is_swept(entry) ? source->question(entry) : NULL;
    return wish->input != NULL;
}

static json_t *result_of(const Source *source, const Survey *survey, const Inquiry *inquiry)
{
    json_t *body = json_pack("{so}", "observed_at", json_instant(survey->now));
    if (json_object_size(inquiry->signals) > 0)
        member_set(body, "signals", json_incref(inquiry->signals));
    if (json_object_size(inquiry->outcomes) > 0)
        member_set(body, "outcomes", json_incref(inquiry->outcomes));
    g_autofree char *question = source->question(inquiry->entry);
    return json_pack("{ss ss so sO?}", "question", question, "actor",
                     inquiry->answered_by ? inquiry->answered_by : source->name, "body", body,
                     "memo", inquiry->new_memo);
}

static void conclude(const Source *source, const Survey *survey, const Inquiry *inquiry, Job *job)
{
    const GError *error = inquiry->error;
    if (survey_error_is(error, SURVEY_STOPPED))
        return;
    if (json_object_size(inquiry->signals) + json_object_size(inquiry->outcomes) > 0)
        job->result = result_of(source, survey, inquiry);

    if (!error) {
        job_done(job);
    } else if (survey_error_is(error, SURVEY_OFFLINE)) {
        job_skip(job);
    } else if (survey_error_is(error, SURVEY_POSTPONED)) {
        job_postpone(job, survey->closed_until, error->message);
    } else {
        job_fail(job, "%s", error->message);
        job->next = survey->closed_until;
    }
}

static void free_inquiry(gpointer inquiry)
{
    inquiry_free(inquiry);
}

gboolean source_jobs_run(const Source *source, JobBatch *batch, GError **error)
{
    g_autoptr(json_t) memos = json_array();
    g_autoptr(GPtrArray) inquiries = g_ptr_array_new_with_free_func(free_inquiry);
    g_autoptr(GPtrArray) asking = g_ptr_array_new();
    for (guint i = 0; i < batch->jobs->len; i++) {
        Job *job = batch->jobs->pdata[i];
        g_autofree char *question = job->entry ? source->question(job->entry) : NULL;
        if (!question) { /* the entry has changed since the job was planned */
            job_done(job);
            continue;
        }
        json_t *memo = source->keeps_memos
                           ? memo_get(batch->app->store, source->name, job->subject, error)
                           : json_null();
        if (!memo)
            return FALSE;
        json_array_append_new(memos, memo);
        g_ptr_array_add(inquiries, inquiry_new(job->entry, memo));
        g_ptr_array_add(asking, job);
    }

    Survey survey = {batch->fetcher, clock_now()};
    source_ask(source, &survey, inquiries);
    for (guint i = 0; i < inquiries->len; i++)
        conclude(source, &survey, inquiries->pdata[i], asking->pdata[i]);
    return TRUE;
}
