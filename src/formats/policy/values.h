/* The values of a policy file. */
#pragma once

#include "rules/policy/policy.h"

typedef struct {
    const char *key;
    gboolean (*read)(const char *value, double *limit, GError **error);
} DemandKey;

extern const DemandKey demand_keys[DEMAND_COUNT];

/* Split at commas, `|` or spaces, without brackets and quotes. The caller frees. */
GStrv policy_list(const char *value);
