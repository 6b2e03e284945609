/* What a tool could do if it were misused, inferred from its name, description and parameters.
 * Annotations are the server's claims: one that admits a capability counts, one that denies it
 * does not. */
#pragma once

#include "base/json.h"

typedef enum {
    CAN_EXECUTE,
    CAN_WRITE,
    CAN_DELETE,
    CAN_NETWORK,
    CAN_SECRETS,
    CAN_PAYMENT,
} Capability;
enum {
    CAPABILITY_COUNT = CAN_PAYMENT + 1
};

typedef struct {
    const char *name;
    const char *meaning;
    gboolean needs_authentication; /* offering it to anyone makes a remote server risky */
} CapabilityDefinition;

extern const CapabilityDefinition capability_definitions[CAPABILITY_COUNT];

/* [{capability, evidence}], in the order above. The caller unrefs. */
json_t *tool_capabilities(const json_t *tool);

/* Whether the tool claims to be read-only although its name says that it changes things. */
gboolean tool_denies_writing(const json_t *tool);
