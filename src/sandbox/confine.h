/* Takes away, for good, all that a process could do but compute, and use its open descriptors. */
#pragma once

#include "base/error.h"

typedef struct {
    size_t memory_bytes;         /* beyond what is mapped already */
    const char *const *readable; /* NULL-ended folders; NULL for no file at all */
    const char *hidden;          /* a folder that stays out of reach even within those */
} Confinement;

/* `readable` is enforced only where the kernel has Landlock; elsewhere any file can be read. */
MUST_CHECK gboolean confine(const Confinement *confinement, GError **error);
