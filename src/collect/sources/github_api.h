/* Requests to GitHub: its address, headers, token and rate limits. GITHUB_TOKEN is read here and
 * nowhere else, and is sent only to the origin of sources.github_url.
 *
 *     Survey survey = {fetcher, clock_now()};
 *     g_autoptr(json_t) found = github_get(&survey, "/search/repositories?q=mcp", error);
 *
 * Errors are of SURVEY_ERROR. The caller unrefs each result. */
#pragma once

#include "collect/sources/survey.h"

gboolean github_has_token(void);

/* `path` starts with a slash, and may have a query. */
MUST_CHECK json_t *github_get(Survey *survey, const char *path, GError **error);

/* For a caller that needs the status or the headers. `etag` may be NULL. */
MUST_CHECK NetResponse *github_fetch(Survey *survey, const char *path, const char *etag,
                                     GError **error);

/* For a large file, such as a repository's archive. The token does not follow its redirect. */
MUST_CHECK NetResponse *github_download(Survey *survey, const char *path, size_t max_bytes,
                                        GError **error);

/* `body` is {query, variables} as text. The reply may hold errors beside its data. */
MUST_CHECK json_t *github_graphql(Survey *survey, const char *body, GError **error);

/* One of GitHub's messages, fit to be a public reason. The caller frees. */
char *github_quote(const char *message);
