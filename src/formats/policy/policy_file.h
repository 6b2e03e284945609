/* The policy file, as people type it. docs/lookup.md describes it. */
#pragma once

#include "rules/policy/policy.h"

/* In a project's folder for the gate, and in the data folder for the registry. */
#define POLICY_FILE "assay-policy.ini"
#define MAX_POLICY_BYTES ((size_t)1024 * 1024)

/* Errors name the line. The caller frees. */
MUST_CHECK Policy *policy_parse(const char *text, GError **error);

/* A file that does not exist is an error. The caller frees. */
MUST_CHECK Policy *policy_read(const char *path, GError **error);

/* POLICY_FILE in `folder`, or the defaults when there is none. The caller frees. */
MUST_CHECK Policy *policy_read_in(const char *folder, GError **error);

/* Refuses a waiver that covers a code which there is not. Files are always checked so, and the
 * database's policy only when it is set, so that one which is stored goes on working. */
MUST_CHECK gboolean policy_check_covers(const Policy *policy, GError **error);
