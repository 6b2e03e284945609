#include "record/job.h"

#include "base/text.h"

#define LONGEST_REASON 300

void job_free(Job *job)
{
    g_free(job->subject);
    g_clear_pointer(&job->entry, entry_free);
    g_free(job->plan);
    json_decref(job->result);
    g_free(job->reason);
    g_free(job);
}

static void set_outcome(Job *job, JobOutcome outcome, const char *reason)
{
    g_autofree char *line = reason ? text_printable(reason) : NULL;
    g_free(job->reason);
    job->reason = text_shorten(line, LONGEST_REASON);
    job->outcome = outcome;
}

void job_done(Job *job)
{
    set_outcome(job, JOB_DONE, NULL);
}

void job_fail(Job *job, const char *reason_format, ...)
{
    va_list arguments;
    va_start(arguments, reason_format);
    g_autofree char *reason = g_strdup_vprintf(reason_format, arguments);
    va_end(arguments);
    set_outcome(job, JOB_FAILED, reason);
}

void job_postpone(Job *job, Instant until, const char *reason)
{
    set_outcome(job, JOB_POSTPONED, reason);
    job->next = until;
}

void job_skip(Job *job)
{
    set_outcome(job, JOB_SKIPPED, "offline");
}

const char *job_outcome_name(JobOutcome outcome)
{
    static const char *const names[] = {NULL, "done", "failed", "postponed", "skipped"};
    return names[outcome];
}
