/* What a stranger may say about their own listing. */
#pragma once

#include "base/json.h"

#define NONCE_VALID_SECONDS HOUR_SECONDS

typedef enum {
    ACTION_SUBMIT, /* make the domain's listing, or update it */
    ACTION_RERUN,
    ACTION_WITHDRAW,
    ACTION_STATUS, /* changes nothing */
} SubmissionAction;

enum {
    ACTION_COUNT = ACTION_STATUS + 1
};

const char *submission_action_name(SubmissionAction action);

/* NULL is ACTION_SUBMIT. */
MUST_CHECK gboolean submission_action_parse(const json_t *given, SubmissionAction *action,
                                            GError **error);

/* The names of the claims that a submission may make, NULL-ended. The caller frees the array. */
const char **listing_field_names(void);

/* The claims among a submission's members, in their stored form; JSON null drops one. Any member
 * that is neither a claim nor part of the proof is refused. The caller unrefs. */
MUST_CHECK json_t *listing_read(const json_t *submission, GError **error);

/* Whether `claims`, as they would stand, make a whole listing for the domain. */
MUST_CHECK gboolean listing_check(const json_t *claims, const char *domain, GError **error);
