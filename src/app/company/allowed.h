/* The MCP servers that an allowance covers now, as clients would start or reach them. */
#pragma once

#include "app/lookup/lookup.h"
#include "rules/company/decision.h"

typedef struct {
    const Decision *allowance; /* the policy's */
    const Naming *scope;       /* one of the allowance's: an address, a host or a package */
    char *target;
    Entry *entry; /* NULL when no public one has it */
    char *fault;  /* why the allowance does not hold for it now, or NULL */
} AllowedServer;

/* `AllowedServer *`, the newest allowance first. The caller unrefs. */
MUST_CHECK GPtrArray *allowed_servers(App *app, const Policy *policy, GError **error);
