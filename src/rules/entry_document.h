/* An entry as programs and the policy see it. The caller unrefs each result. */
#pragma once

#include "rules/axis.h"

/* ENTRY, as the commands and /v1/entries give it. */
json_t *entry_document(const Entry *entry, const RuleContext *context);

/* The eligibility warnings, and that of a look-alike name, which moves no state. */
json_t *entry_warnings(const Entry *entry);

/* JSON null without a repository. */
json_t *entry_repo_url(const Entry *entry);
