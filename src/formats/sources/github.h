/* GitHub's queries and replies. Both of its APIs are read into the same facts:
 *
 *     {id, name, homepage, is_public, signals: {stars, forks, ...}}
 *
 * A signal that the reply left out is missing from `signals`; one that it says does not exist is
 * null. The caller frees or unrefs every result. */
#pragma once

#include "base/json.h"

enum {
    GITHUB_SIGNED_COMMITS = 100 /* how many of the latest commits the signed ratio covers */
};

/* The body of one GraphQL request about `count` repositories, each "owner/name". */
char *github_batch_query(const char *const *repos, guint count, Instant since,
                         gboolean with_signatures);

typedef enum {
    ALIAS_ANSWERED,
    ALIAS_NOT_FOUND,
    ALIAS_TOO_HEAVY, /* it may succeed in a smaller batch */
    ALIAS_FORBIDDEN, /* to the token; REST may answer without it */
    ALIAS_FAILED,
} AliasStatus;

/* What a GraphQL reply says of the repository at `position`. An alias that any error names is
 * distrusted, whatever data came with it. `*facts` is set when it was answered. */
AliasStatus github_batch_read(const json_t *reply, guint position, json_t **facts);

/* The message of the first error that names that position or the whole batch, or NULL. Borrowed. */
const char *github_batch_message(const json_t *reply, guint position);

/* GitHub sends some timeouts under HTTP 200, with no data and an error of no type. */
gboolean github_batch_timed_out(const json_t *reply);

/* NULL when the body is not a repository. */
json_t *github_rest_facts(const json_t *body);

/* From a list of commits asked for one to a page, and its Link header, which may be NULL.
 * -1 when they do not tell. */
gint64 github_rest_commit_count(const json_t *commits, const char *link_header);

/* JSON null for no commits; NULL when the body is not a list of commits. */
json_t *github_rest_signed_ratio(const json_t *commits);
