/* Findings that someone else makes, by quoting a passage. */
#pragma once

#include "scan/rule.h"

/* A finding of the rule at the first place where `text` has the words of `quote`, whatever the
 * blanks between them; or NULL. Both are valid UTF-8. The caller frees. */
Finding *finding_at_quotation(const RuleSet *rules, const Rule *rule, const char *file,
                              const char *text, const char *quote);
