/* The skills in a GitHub repository. Errors are of SURVEY_ERROR, or of SANDBOX_ERROR. */
#pragma once

#include "collect/sources/survey.h"
#include "formats/skills/search.h"
#include "sandbox/sandbox.h"

typedef struct {
    char *repo;
    char *commit;    /* the head of its default branch */
    Instant head_at; /* or INSTANT_UNKNOWN */

    /* Its own, so that one repository cannot tamper with the reading of another. */
    Sandbox *sandbox;
    /* Set by skill_repo_download(). */
    SkillSearch *search; /* each `relative_path` is a path within the repository */
    char *license;       /* an SPDX id, or NULL */
    GBytes *license_text;
} SkillRepo;

void skill_repo_free(SkillRepo *repository);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkillRepo, skill_repo_free)

/* One small request, which tells whether there is anything new to download. The caller frees. */
MUST_CHECK SkillRepo *skill_repo_open(Survey *survey, const char *repo, GError **error);

/* Fetches that commit's files, unless they have been fetched already. */
MUST_CHECK gboolean skill_repo_download(Survey *survey, SkillRepo *repository, GError **error);

/* The last commit to touch a folder. It costs a request for each skill, so it is INSTANT_UNKNOWN
 * without a token, and after any failure. */
Instant skill_repo_last_change(Survey *survey, const SkillRepo *repository, const char *path);
