/* The MCP Trust register's auth posture and tier. */
#pragma once

#include "rules/register/listed_tools.h"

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

/* `declared` is the entry's list of methods, or NULL. */
const char *register_auth_posture(const AuthSigns *auth, const json_t *declared);

typedef struct {
    const char *name;
    const char *reason; /* a sentence */
} Tier;

Tier register_tier(const ListedTools *tools, const AuthSigns *auth, const json_t *declared);

/* Whether a URL is plain HTTP to a host that is not a loopback one. */
gboolean url_is_exposed(const char *url);
