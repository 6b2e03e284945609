/* The names of an entry's kind, lifecycle state and way in. */
#pragma once

#include "base/error.h"

typedef enum {
    STATE_DISCOVERED,
    STATE_CANDIDATE,
    STATE_LISTED,
    STATE_VERIFIED,
    STATE_WARNING,
    STATE_LEGACY,
    STATE_DELISTED,
    STATE_REJECTED,
} State;
enum {
    STATE_COUNT = STATE_REJECTED + 1
};

typedef enum {
    ADMITTED_BY_DISCOVERY, /* not admitted yet: found, or asked for */
    ADMITTED_BY_REVIEW,
    ADMITTED_BY_IMPORT,
    ADMITTED_BY_SYNC,
    ADMITTED_BY_DOMAIN_PROOF,
} Admission;

#define KIND_AGENT "agent"
#define KIND_MCP "mcp"
#define KIND_SKILL "skill"

const char *state_name(State state);
const char *admission_name(Admission admission);

/* These ignore letter case. An error lists the names that exist. */
MUST_CHECK gboolean state_parse(const char *name, State *state, GError **error);
MUST_CHECK gboolean admission_parse(const char *name, Admission *admission);
/* One of the KIND_ constants, or NULL. */
MUST_CHECK const char *kind_parse(const char *name, GError **error);
