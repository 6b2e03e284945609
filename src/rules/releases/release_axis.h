/* The `releases` axis: the releases of an entry's packages that have been looked at. */
#pragma once

#include "record/package.h"
#include "rules/axis.h"

/* An observation of one release, which replaces any earlier one of the same package and version:
 *
 *     {package, version, asked, status, digest, published_at, withdrawal, provenance, server_name,
 *      was_newest, advisories, has_whole_graph, tier, tier_reason, cause, is_whole, tool_count,
 * tools_digest, may_be_partial, rules, contents, change}
 *
 * `package` is a purl without a version. `asked` is the version, range or tag that led to it, and
 * "" for the newest. `advisories` has those of its dependencies too, and is null when they could
 * not be checked. The members from `tier` on are those of one that was read: `contents` is the
 * digest of the body that holds them, and `change` is {from, contents, tools, behaviour}, with the
 * version and body of the newest before it, or else of an earlier one that was read, and the counts
 * of what differs. */
#define TOPIC_RELEASE "release"

#define RELEASE_READ "read"
#define RELEASE_RESOLVED "resolved" /* it exists, and is no server or is an image */
#define RELEASE_MISSING "missing"   /* `version` is then null */

enum {
    MAX_KEPT_RELEASES = 30
};

typedef struct {
    json_t *body; /* of its latest observation. The texts are borrowed from it */
    const char *package, *version, *digest, *contents, *server_name;
    gboolean is_missing, was_newest, is_whole, has_whole_graph;
    json_t *change;   /* the latest that any observation of it had, or NULL */
    GPtrArray *asked; /* each way of asking that leads to it */
    Instant seen_at;
} EntryRelease;

gboolean entry_release_is_newest(const EntryRelease *release);

/* Its body, with `change`, `seen_at` and a list for `asked`. The caller unrefs. */
json_t *entry_release_json(const EntryRelease *release);

/* Of EntryRelease, the latest seen first. Borrowed; never NULL. */
const GPtrArray *entry_releases(const Entry *entry);

/* The one that answers for the package's version, range or tag, or NULL. Borrowed. */
const EntryRelease *entry_release(const Entry *entry, const Package *package);

/* What a package's `asked` is: "" for "latest" and its like, and a bare version for an exact one.
 * Borrowed. */
const char *release_asked(const Package *package);

/* Whether the entry holds just what this body of TOPIC_RELEASE says. */
gboolean entry_holds_release(const Entry *entry, const json_t *body);
