/* Slow work. A kind says which jobs should exist, does them, and saves what they found. The queue
 * remembers when each is due, lends it to one worker at a time, and retries it when it fails.
 *
 * Doing and saving are apart so that a result is saved at most once: `save` runs in the
 * transaction that ends the job's lease, and not at all if another worker has taken the job over.
 */
#pragma once

#include "app/app.h"
#include "collect/quota.h"
#include "record/job.h"

/* What planning says of one job. It runs again whenever either member changes. */
typedef struct {
    /* When it is due, for a kind that knows this from the record. 0 leaves it to the queue: at
     * once, and then a period after each success. */
    Instant due;
    /* Optional: whatever the result depends on, such as a package's name. The queue frees it. */
    char *input;
} JobWish;

typedef struct JobPlan JobPlan;

/* For `plan`. Takes `wish.input`. */
void job_plan_add(JobPlan *plan, const char *subject, JobWish wish);

/* Jobs of one kind that are done together. All of it belongs to the thread that is given it. */
typedef struct {
    GPtrArray *jobs; /* of Job; from one to `batch_size` */
    App *app;        /* for reading */
    NetClient *net;
    struct Sandbox *sandbox;
    QuotaFetcher *fetcher; /* only for `run` */
    GCancellable *stop;    /* once cancelled, return soon: jobs without an outcome go back as due */

    /* For `start`: freed after job_batch_finish(), outside any callback, or when the runner stops
     * first. In that case it must cancel its transfers and timers. */
    gpointer state;
    GDestroyNotify free_state;
} JobBatch;

/* Ends a batch that `start` began, once each job has its outcome. `start` itself may call it. */
void job_batch_finish(JobBatch *batch);

typedef struct {
    const char *name;    /* in reports, and the `source` of its quotas */
    const char *summary; /* a few words: "Stars, commits and licences" */

    /* Of a kind that job_kinds() has made; it takes the place of `wants`, `run` and `save`. */
    const struct Source *source;

    /* Planning: one of these two. A job that is no longer wanted is dropped.
     * `wants` is asked of every entry, public or not, and again when it changes; the job's subject
     * is the entry's id. `plan` names all the kind's jobs, and is called before each sweep, and in
     * a server once a minute. */
    gboolean (*wants)(const Entry *entry, const Settings *settings, JobWish *wish);
    gboolean (*plan)(App *app, JobPlan *plan, GError **error);

    /* From a success to the next run: a number, or the key of a setting in hours. With neither,
     * a job runs again only when its wish changes. */
    gint64 period_seconds;
    const char *period_setting;

    /* Doing: one of these two. Both give each job an outcome with job_done() and its like.
     * `run` may block, on a thread of its own; its error fails the jobs that have no outcome.
     * `start` must not block, since all such batches share one event loop. */
    gboolean (*run)(JobBatch *batch, GError **error);
    void (*start)(JobBatch *batch);

    /* Optional. Called in a write transaction with many `Job *` that have a result, of any outcome.
     * Load entries afresh here: `job->entry` has been freed, and is NULL. After an error it is
     * called again with each job alone. */
    gboolean (*save)(App *app, GPtrArray *jobs, GError **error);

    guint batch_size;  /* 1 by default */
    guint concurrency; /* batches under way at once in one process; 1 by default */

    /* Optional, NULL-ended: kinds whose due jobs go first. */
    const char *const *after;

    /* It needs no network, so it runs even when offline with nothing in net.allow. */
    gboolean is_local;

    /* Only one process at a time runs its jobs, since it paces its requests in memory. */
    gboolean is_exclusive;
} JobKind;

extern const JobKind *const defined_job_kinds[]; /* gathered by the build */

/* Those, and one for each Source, by name. NULL-ended, and constant. */
const JobKind *const *job_kinds(void);
const JobKind *job_kind_named(const char *name); /* or NULL */

/* Whether its subjects are the ids of entries. */
gboolean job_kind_is_by_entry(const JobKind *kind);

/* A kind's steps, whether they are its own or its source's. */
gboolean job_kind_wants(const JobKind *kind, const Entry *entry, const Settings *settings,
                        JobWish *wish);
MUST_CHECK gboolean job_kind_run(const JobKind *kind, JobBatch *batch, GError **error);
MUST_CHECK gboolean job_kind_save(const JobKind *kind, App *app, GPtrArray *jobs, GError **error);
