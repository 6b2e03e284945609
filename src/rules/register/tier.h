/* The MCP Trust register's auth posture and tier. */
#pragma once

#include "base/json.h"

#define REGISTER_VERSION "1.0"

typedef struct {
    const char *name;
    const char *label;
    const char *meaning;
    const char *tone; /* "good", "warn", "bad" or "unknown" */
} RegisterTerm;

/* Each is ended by {0}. The tiers are in the order in which they are tried. */
extern const RegisterTerm register_tiers[];
extern const RegisterTerm register_reachabilities[];
extern const RegisterTerm register_postures[];

/* NULL when there is none of that name. */
const RegisterTerm *register_term(const RegisterTerm *terms, const char *name);

/* {name, label, meaning, tone}, or NULL for NULL. The caller unrefs. */
json_t *register_term_json(const RegisterTerm *term);

/* `auth` is what was seen of a server, and may be NULL:
 *     {local, answers_strangers, asks, oauth, plain_http}
 * `declared` is the entry's list of methods, or NULL. */
const char *register_auth_posture(const json_t *auth, const json_t *declared);

typedef struct {
    const char *name;
    const char *reason; /* a sentence */
} Tier;

/* `listing` is what was found in the tool list, and is NULL when there was none:
 *     {complete, capabilities: [NAME], findings: {SEVERITY: count}} */
Tier register_tier(const json_t *listing, const json_t *auth, const json_t *declared);

gboolean listing_is_poisoned(const json_t *listing);

/* Whether a URL is plain HTTP to a host that is not a loopback one. */
gboolean url_is_exposed(const char *url);
