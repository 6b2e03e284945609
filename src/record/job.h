/* One turn of a job: a kind of work on one subject. */
#pragma once

#include "record/entry.h"

typedef enum {
    JOB_UNFINISHED,
    JOB_DONE,
    JOB_FAILED,    /* tried again after a growing wait, and named in the build report */
    JOB_POSTPONED, /* a quota is spent; the other jobs of its kind wait too */
    JOB_SKIPPED,   /* offline; it stays due, and nothing counts against it */
} JobOutcome;

typedef struct {
    char *subject;
    Entry *entry; /* while it runs, for a kind that is planned by entry; else NULL */
    int failures; /* in a row, before this turn */
    char *plan;   /* the queue's own: a digest of the wish that this turn serves */
    gint64 place; /* the queue's own too */

    json_t *result; /* for the kind's `save`; the job owns it */
    JobOutcome outcome;
    char *reason;
    Instant next; /* if not 0: when to run after a success, or no sooner than after a failure */
} Job;

void job_free(Job *job);

/* A later outcome replaces an earlier one. Reasons are public: no secret and no fetched text. */
void job_done(Job *job);
void job_fail(Job *job, const char *reason_format, ...) G_GNUC_PRINTF(2, 3);
void job_postpone(Job *job, Instant until, const char *reason);
void job_skip(Job *job);

const char *job_outcome_name(JobOutcome outcome); /* NULL for JOB_UNFINISHED */
