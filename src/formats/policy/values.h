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

/* Fails for a name that is not among the NULL-ended `known`, and suggests one. Always FALSE. */
gboolean policy_refuse_name(const char *what, const char *name, const char *const *known,
                            GError **error);
