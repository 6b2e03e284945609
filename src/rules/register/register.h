/* The `register` axis: what inspections of an MCP server add up to. */
#pragma once

#include "rules/axis.h"

#define REGISTER_AXIS "register"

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
 * from an inspection's members, or from the axis's state, which has the same. `declared` is the
 * entry's `auth` claim, or NULL. The caller unrefs. */
json_t *register_rating(const json_t *inspection, const json_t *declared);

/* The listing by which the entry is now rated, borrowed; NULL when it has none. */
const json_t *register_listing(const Entry *entry);

/* Whether two whole listings have the same tools and instructions. */
gboolean listings_match(const json_t *first, const json_t *second);

/* The key under which entries with a tier, reachability or capability are found; the facet
 * "inspected" has the value "yes". The caller frees. */
char *register_key(const char *facet, const char *value);
