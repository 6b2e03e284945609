/* The `register` axis: what inspections of an MCP server add up to. */
#pragma once

#include "rules/axis.h"
#include "rules/register/register_state.h"

extern const Axis register_axis;

/* {source, reachability, cause, server, auth, listing, drift, fingerprint}
 *
 * `listing` is null when nothing was listed, and otherwise
 *     {complete, digest, instructions_digest, tool_count, prompt_count, resource_count,
 *      capabilities, findings: {SEVERITY: count}, rules: [{rule, severity, message}], details}
 * in which `details` is the digest of the body that holds the text. `drift` counts the tools
 * {added, removed, changed} since the list whose digest is its `from`. */
#define TOPIC_INSPECTION "inspection"

/* {}: each entry that takes this row was found as its latest inspection had found it. */
#define TOPIC_INSPECTION_UNCHANGED "inspection_unchanged"

/* {reachability, cause, tier, tier_reason, digest, tool_count, auth_posture, capabilities, ...}
 * from an inspection's members. `declared` is the
 * entry's `auth` claim, or NULL. The caller unrefs. */
json_t *register_rating(const json_t *inspection, const json_t *declared);

/* Each is borrowed, and all zero rather than NULL. The listing is the one that it is now rated by.
 */
const RegisterState *register_state(const Entry *entry);
const ListedTools *register_listing(const Entry *entry);

/* The name of its tier; NULL until it has been inspected. */
const char *register_tier_of(const Entry *entry);

/* The summary of a "register_tier_changed" or "reachability_changed" event, or NULL for no change.
 * The caller unrefs. */
json_t *register_change_message(const char *kind, const char *from, const char *to);

/* The key under which entries with a tier, reachability or capability are found; the facet
 * "inspected" has the value "yes". The caller frees. */
char *register_key(const char *facet, const char *value);
