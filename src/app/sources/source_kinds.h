/* The kinds of job that ask the sources. */
#pragma once

#include "app/jobs/job_kind.h"

extern const JobKind *const source_kinds[]; /* NULL-ended */

extern const JobKind github_job;
