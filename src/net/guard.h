/* Which addresses may be connected to. It looks at nothing but the address. */
#pragma once

#include "base/address.h"

typedef enum {
    GUARD_OPEN,
    GUARD_RESERVED, /* private, special-purpose or multicast, and not allowed */
    GUARD_OFFLINE,  /* public, but Assay is offline */
} GuardVerdict;

typedef struct Guard Guard;

/* `allowed` is a NULL-ended list of CIDR ranges. The caller frees the guard. */
Guard *guard_new(const char *const *allowed, gboolean offline);
void guard_free(Guard *guard);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Guard, guard_free)

GuardVerdict guard_judge(const Guard *guard, const Address *address);

/* Whether the address is on the public internet, whatever is allowed. */
gboolean guard_is_public(const Guard *guard, const Address *address);
