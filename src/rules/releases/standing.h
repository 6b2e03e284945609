/* What is known of the one release that a look-up asks about. */
#pragma once

#include "record/advisory.h"
#include "record/entry.h"

/* Gathered from every entry that names the package, and from OSV's dumps. */
typedef struct {
    const Package *package; /* as it was asked for */
    GPtrArray *advisories;  /* of every version */
    gboolean are_whole;     /* whether those are all that there are */
} PackageKnowledge;

void package_knowledge_take(PackageKnowledge *knowledge, const Entry *entry);

/* The member `release` of an ENTRY that answers a look-up, which evidence_read() prefers to what
 * the entry says of its newest release:
 *
 *     {purl, version, standing, advisories, advisories_are_known, reading}
 *
 * `standing` is "checked", "unchecked" or "missing"; or null when no version was asked for and the
 * entry can answer by its name alone. `reading` is the item of ENTRY's `releases`. `entry` is NULL
 * when none answers. The caller unrefs. */
json_t *release_standing(const PackageKnowledge *knowledge, const Entry *entry);
