/* Each source as a kind of job. GitHub asks to be sent one request at a time. Most kinds wait for
 * it, since it may rename the repository that they ask about. Downloads wait for the
 * release, so that another project's package lends none even for a moment. */
#include "app/sources/source_kinds.h"

#include "app/releases/requests.h"
#include "app/sources/source_job.h"
#include "base/translatable.h"

/* A kind's functions are not told which kind they serve, so each source gets its own three. */
#define DEFINE_STEPS(name)                                                                         \
    static gboolean wants_##name(const Entry *entry, const Settings *settings G_GNUC_UNUSED,       \
                                 JobWish *wish)                                                    \
    {                                                                                              \
        return source_job_wanted(&name##_source, entry, wish);                                     \
    }                                                                                              \
    static gboolean run_##name(JobBatch *batch, GError **error)                                    \
    {                                                                                              \
        return source_jobs_run(&name##_source, batch, error);                                      \
    }                                                                                              \
    static gboolean save_##name(App *app, GPtrArray *jobs, GError **error)                         \
    {                                                                                              \
        return source_jobs_save(&name##_source, app, jobs, error);                                 \
    }

#define STEPS(name)                                                                                \
    .wants = wants_##name, .run = run_##name, .save = save_##name,                                 \
    .period_setting = "sources.every_hours"
#define AFTER(...) .after = ((const char *const[]){__VA_ARGS__, NULL})

DEFINE_STEPS(backlink)
const JobKind backlink_job = {
    .name = "backlink",
    .summary = N_("Whether a submission's links point back"),
    STEPS(backlink),
    .batch_size = 10,
};

DEFINE_STEPS(github)
const JobKind github_job = {
    .name = "github",
    .summary = N_("Stars, commits, licences and renames"),
    STEPS(github),
    .batch_size = 100,
    AFTER("backlink"),
};

DEFINE_STEPS(github_signatures)
const JobKind github_signatures_job = {
    .name = "github_signatures",
    .summary = N_("Signed commits"),
    STEPS(github_signatures),
    .batch_size = 100,
    AFTER("github"),
};

DEFINE_STEPS(npm_release)
const JobKind npm_release_job = {
    .name = "npm_release",
    .summary = N_("npm releases and their provenance"),
    STEPS(npm_release),
    .batch_size = 10,
    .concurrency = 4,
    AFTER("github"),
};

DEFINE_STEPS(pypi_release)
const JobKind pypi_release_job = {
    .name = "pypi_release",
    .summary = N_("PyPI releases and their provenance"),
    STEPS(pypi_release),
    .batch_size = 10,
    .concurrency = 4,
    AFTER("github"),
};

DEFINE_STEPS(npm_downloads)
const JobKind npm_downloads_job = {
    .name = "npm_downloads",
    .summary = N_("npm downloads"),
    STEPS(npm_downloads),
    .batch_size = 128,
    AFTER("npm_release"),
};

DEFINE_STEPS(pypistats)
const JobKind pypistats_job = {
    .name = "pypistats",
    .summary = N_("PyPI downloads"),
    STEPS(pypistats),
    .batch_size = 30,
    AFTER("pypi_release"),
};

DEFINE_STEPS(scorecard)
const JobKind scorecard_job = {
    .name = "scorecard",
    .summary = "OpenSSF Scorecard",
    STEPS(scorecard),
    .batch_size = 10,
    .concurrency = 10,
    AFTER("github"),
};

DEFINE_STEPS(osv)
const JobKind osv_job = {
    .name = "osv",
    .summary = N_("Advisories against its packages"),
    STEPS(osv),
    .batch_size = 250,
    .concurrency = 2,
    AFTER("npm_release", "pypi_release"),
};

DEFINE_STEPS(hn)
const JobKind hn_job = {
    .name = "hn",
    .summary = N_("Hacker News mentions"),
    STEPS(hn),
    .batch_size = 10,
    .concurrency = 8,
    AFTER("github"),
};

DEFINE_STEPS(public_actions)
const JobKind public_actions_job = {
    .name = "public_actions",
    .summary = N_("Public actions, from fingerprints"),
    STEPS(public_actions),
    .batch_size = 10,
    AFTER("github"),
};

const JobKind *const source_kinds[] = {
    &backlink_job,
    &github_job,
    &github_signatures_job,
    &npm_release_job,
    &pypi_release_job,
    &npm_downloads_job,
    &pypistats_job,
    &scorecard_job,
    &osv_job,
    &hn_job,
    &public_actions_job,
    &release_job,
    NULL,
};
