/* Writes SARIF 2.1.0 in the form that GitHub code scanning reads. */
#pragma once

#include "record/finding.h"

typedef struct Sarif Sarif;

Sarif *sarif_new(void);
void sarif_free(Sarif *sarif);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sarif, sarif_free)

/* Describes a rule by the rule, severity, category, message and advice of `model`. A rule that has
 * not been described is described by its first finding. A finding of another severity is written
 * under the rule "RULE/SEVERITY". */
void sarif_add_rule(Sarif *sarif, const Finding *model);

/* `path` is the file on disk, and is written relative to the current folder where it lies below it.
 * `member` names the file within an archive at `path`, or is NULL. A finding that is waived, or was
 * already added, is left out. */
void sarif_add_finding(Sarif *sarif, const Finding *finding, const char *path, const char *member);

/* Something that could not be checked, which marks the run as unsuccessful. */
void sarif_add_failure(Sarif *sarif, const char *place, const char *reason);

/* The caller unrefs. */
json_t *sarif_document(const Sarif *sarif);
