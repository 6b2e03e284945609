/* An operator's policy as a gate is told it. */
#pragma once

#include "rules/policy/policy.h"

typedef gboolean (*WaiverFilter)(const Waiver *waiver, const void *data);

/* A policy file with its requirements, and the waivers that `is_told` lets through, without their
 * owners and reasons. NULL for a policy that keeps to the defaults. The caller frees. */
char *policy_public_text(const Policy *policy, WaiverFilter is_told, const void *data);
