/* Resolving and reading releases. None of it needs a data folder, and nothing of a package is run.
 *
 * An error is ERROR_NOT_FOUND when the registry has no such release, and ERROR_INPUT for a package
 * that no registry could have. Any other means that nothing was learnt, as when offline. */
#pragma once

#include "app/jobs/job_kind.h"
#include "collect/releases/registry.h"
#include "rules/policy/policy.h"
#include "scan/scanner.h"

/* For one thread. */
typedef struct {
    App *app;
    Scanner *scanner;
    Registries registries;

    /* Its own, or a job's. */
    struct Sandbox *sandbox;
    Survey survey;
    QuotaFetcher own_fetcher;
} ReleaseReader;

/* For a command, which follows its user's own npm, pip and uv configuration. The caller frees. */
MUST_CHECK ReleaseReader *release_reader_new(App *app, GError **error);
/* The same for a command that begins with release_read_path(). Like `assay scan`, it reads the
 * user's own files in its own process. */
MUST_CHECK ReleaseReader *release_reader_for_files(App *app, GError **error);
MUST_CHECK ReleaseReader *release_reader_for_job(const JobBatch *batch, GError **error);
void release_reader_free(ReleaseReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReleaseReader, release_reader_free)

/* The exact version and digest that a version, range or tag gives now, with no archive downloaded.
 * The caller frees this and the results below. */
MUST_CHECK Release *release_resolve(ReleaseReader *reader, const Package *package, GError **error);

/* Downloads it, checks its digest and reads it in a confined child. A wrong digest, a bomb or an
 * image is no error: the contents have a `cause`, and a `digest` only if the bytes were the right
 * ones. */
MUST_CHECK ReleaseContents *release_read(ReleaseReader *reader, const Release *release,
                                         GError **error);

/* The contents of one that could not be fetched: only what its name shows. */
ReleaseContents *release_unread(const Package *package, const char *cause);

/* An archive or a folder. */
MUST_CHECK ReleaseContents *release_read_path(ReleaseReader *reader, const char *path,
                                              GError **error);

/* The archive, or ERROR_INPUT when it is too large or not the one of that digest. */
MUST_CHECK GBytes *release_download(ReleaseReader *reader, const Release *release, GError **error);

/* A release, rated as a listed server is. */
typedef struct {
    TierRisk tier;       /* RISK_NOT_SCANNED too when it declares no tool */
    GPtrArray *findings; /* of Finding, gravest first: in its code, and in its tools' text */
    json_t *survey;      /* its tools, as collect/mcp/survey.h has them */
    json_t *inspection;  /* as app/register/inspection.h has it */
} ReleaseRating;

/* `listed`, unless NULL, is the survey of the running server, and replaces the tools read from
 * source. */
MUST_CHECK ReleaseRating *release_rate(ReleaseReader *reader, const ReleaseContents *contents,
                                       json_t *listed, GError **error);
void release_rating_free(ReleaseRating *rating);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReleaseRating, release_rating_free)
