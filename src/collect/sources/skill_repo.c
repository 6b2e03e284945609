#include "collect/sources/skill_repo.h"

#include "base/text.h"
#include "collect/sources/github_api.h"
#include "record/repo.h"
#include "sandbox/parsers/archive.h"

#include <string.h>

#define MAX_TARBALL_BYTES (128 * MEBIBYTE)

void skill_repo_free(SkillRepo *repository)
{
    if (!repository)
        return;
    g_free(repository->repo);
    g_free(repository->commit);
    sandbox_free(repository->sandbox);
    g_clear_pointer(&repository->search, skill_search_free);
    g_free(repository->license);
    g_clear_pointer(&repository->license_text, g_bytes_unref);
    g_free(repository);
}

static Instant date_of_first(const json_t *commits)
{
    return member_instant(member_get(member_get(json_array_get(commits, 0), "commit"), "committer"),
                          "date");
}

SkillRepo *skill_repo_open(Survey *survey, const char *repo, GError **error)
{
    g_autofree char *path = g_strdup_printf("/repos/%s/commits?per_page=1", repo);
    g_autoptr(NetResponse) response = github_fetch(survey, path, NULL, error);
    if (response && response->status == 409)
        return survey_fail_null(error, SURVEY_NOT_FOUND, "the repository is empty");
    g_autoptr(json_t) commits = response ? survey_read_json(response, error) : NULL;
    if (!commits)
        return NULL;
    const char *commit = member_text(json_array_get(commits, 0), "sha");
    if (!repo_is_commit_hash(commit)) {
        survey_fail_shape(error);
        return NULL;
    }
    SkillRepo *repository = g_new(SkillRepo, 1);
    *repository = (SkillRepo){g_strdup(repo), g_strdup(commit), date_of_first(commits),
                              sandbox_new(survey->fetcher->settings)};
    return repository;
}

static gboolean fetch_license(Survey *survey, SkillRepo *repository, GError **error)
{
    /* Its `ref` takes a branch, and no commit. Ours is the head of the default one. */
    g_autofree char *path = g_strdup_printf("/repos/%s/license", repository->repo);
    g_autoptr(GError) fault = NULL;
    g_autoptr(json_t) file = github_get(survey, path, &fault);
    if (!file && !survey_found_nothing(fault)) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return FALSE;
    }
    repository->license = g_strdup(member_text(member_get(file, "license"), "spdx_id"));
    if (text_equal(member_text(file, "encoding"), "base64") && member_text(file, "content")) {
        gsize length;
        guchar *text = g_base64_decode(member_text(file, "content"), &length);
        repository->license_text = g_bytes_new_take(text, length);
    }
    return TRUE;
}

gboolean skill_repo_download(Survey *survey, SkillRepo *repository, GError **error)
{
    if (repository->search)
        return TRUE;
    g_autofree char *path =
        g_strdup_printf("/repos/%s/tarball/%s", repository->repo, repository->commit);
    g_autoptr(NetResponse) response = github_download(survey, path, MAX_TARBALL_BYTES, error);
    if (!response)
        return FALSE;
    if (!net_response_is_success(response))
        return survey_fail(error, response->status == 404 ? SURVEY_NOT_FOUND : SURVEY_FAILED,
                           "HTTP %d for the repository's archive", response->status);

    g_autoptr(GBytes) tarball =
        g_bytes_new_with_free_func(response->body->str, response->body->len,
                                   (GDestroyNotify)net_response_unref, net_response_ref(response));
    g_autoptr(SkillSearch) search =
        sandbox_search_archive(repository->sandbox, tarball, repository->repo, error);
    if (!search)
        return FALSE;
    if (search->sources->len == 0 && search->gaps->len > 0)
        return survey_fail(error, SURVEY_FAILED,
                           "the repository's archive is damaged or too large");
    if (!fetch_license(survey, repository, error))
        return FALSE;

    /* Everything in the archive lies under one folder, which is named for the commit. */
    for (guint i = 0; i < search->sources->len; i++) {
        char *inner = ((SkillSource *)search->sources->pdata[i])->relative_path;
        const char *below = inner + strcspn(inner, "/");
        below += *below == '/';
        memmove(inner, below, strlen(below) + 1);
    }
    repository->search = g_steal_pointer(&search);
    return TRUE;
}

Instant skill_repo_last_change(Survey *survey, const SkillRepo *repository, const char *path)
{
    if (!*path)
        return repository->head_at;
    g_autofree char *escaped = url_part(path);
    g_autofree char *query = g_strdup_printf("/repos/%s/commits?per_page=1&sha=%s&path=%s",
                                             repository->repo, repository->commit, escaped);
    g_autoptr(json_t) commits = github_has_token() ? github_get(survey, query, NULL) : NULL;
    return date_of_first(commits);
}
