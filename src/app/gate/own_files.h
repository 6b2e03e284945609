/* The gate's own two files in a project: its policy and its lock. */
#pragma once

#include "app/gate/gate.h"

/* The caller frees these two. */
MUST_CHECK Policy *gate_read_policy(const Gate *gate, GError **error);
MUST_CHECK Lock *gate_read_lock(const Gate *gate, GError **error);

/* Adds the request's `left_out` to the policy file. */
MUST_CHECK gboolean gate_write_exclusions(const Gate *gate, GError **error);

/* Writes a lock with the `kept` pins, a map for each kind in which NULL is no pin. `approved` lists
 * the Uses whose pins are new among them. */
MUST_CHECK gboolean gate_write_lock(const Gate *gate, const GPtrArray *approved, GTree *const *kept,
                                    GError **error);

/* The caller frees. */
MUST_CHECK Lock *lock_read(const char *path, GError **error);
