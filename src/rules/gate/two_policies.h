/* A project's policy on top of its registry's. It may add to what the operator set, and cannot
 * loosen it. */
#pragma once

#include "rules/policy/ruling.h"

/* Of Reason. `operators` is NULL when the operator has kept to the defaults; its waivers go by
 * `operators_names` in place of the subject's. The caller unrefs. */
GArray *reasons_under_both(const Policy *projects, const Policy *operators,
                           const PolicySubject *subject, const char *const *operators_names,
                           Instant now);
