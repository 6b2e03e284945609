/* The three steps of a job, for any source. */
#pragma once

#include "app/jobs/job_kind.h"
#include "collect/sources/source.h"

/* Whether evidence is still gathered for the entry at all. */
gboolean entry_is_swept(const Entry *entry);

gboolean source_job_wanted(const Source *source, const Entry *entry, JobWish *wish);

/* Leaves in each job that learnt something a result of {question, actor, body, memo}, where `body`
 * is that of a TOPIC_SIGNALS row. */
MUST_CHECK gboolean source_jobs_run(const Source *source, JobBatch *batch, GError **error);

/* An entry with news gets a row of its own. Those without share one row. */
MUST_CHECK gboolean source_jobs_save(const Source *source, App *app, GPtrArray *jobs,
                                     GError **error);
