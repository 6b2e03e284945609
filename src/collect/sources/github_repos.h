/* Facts about repositories, in the form of formats/sources/github.h, from either API.
 * A repository that is deleted, private or blocked has only {is_public: false, reason}. */
#pragma once

#include "collect/sources/source.h"

/* The entry's repository if it is on GitHub and may lend it signals; else NULL. */
const char *github_repo_of(const Entry *entry);

/* The name under which that repository was first known, in lower case, so that a rename does not
 * make it another question. NULL as above. The caller frees. */
char *github_repo_question(const Entry *entry);

typedef struct {
    guint size; /* of the largest batch to try */
    gboolean with_signatures;
    gboolean (*take)(Survey *survey, Inquiry *inquiry, const json_t *facts, GError **error);
    gboolean (*ask_rest)(Survey *survey, Inquiry *inquiry, GError **error); /* if GraphQL forbids */
} GraphqlBatches;

/* Asks GraphQL about each inquiry's repository, in smaller batches if it must. Each inquiry is
 * either handed to `take` or failed. */
void github_ask_in_batches(Survey *survey, GPtrArray *inquiries, const GraphqlBatches *how);

/* Reads REST's reply about one repository. The caller unrefs. */
MUST_CHECK json_t *github_reply_facts(const NetResponse *response, GError **error);

/* Asks REST about "owner/name", following a rename. The caller unrefs. */
MUST_CHECK json_t *github_look_up(Survey *survey, const char *repo, GError **error);
