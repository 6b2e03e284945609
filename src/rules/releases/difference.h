/* How one release differs from another, in its tools and in what its code does. */
#pragma once

#include "record/release.h"

typedef struct {
    json_t *tool_changes;   /* as tool_list_difference() gives them */
    GTree *added, *removed; /* of ReleaseTrait */
    GPtrArray *findings;    /* of Finding, borrowed: those of the later one that are new */
} ReleaseDifference;

/* The caller frees. */
ReleaseDifference *release_difference(const ReleaseContents *before, const ReleaseContents *after);
void release_difference_free(ReleaseDifference *difference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReleaseDifference, release_difference_free)

/* A line for each change in behaviour, the most telling first, such as "+ mail address
 * a@b.example (index.js:12)". They are safe at a terminal. The caller unrefs. */
GPtrArray *release_behaviour_lines(const ReleaseDifference *difference);

/* The same, followed by a line for each change in the tools. */
GPtrArray *release_difference_lines(const ReleaseDifference *difference);

/* {added, removed: {KIND: [{name, file, line}]}, findings: [FINDING], lines}. The caller unrefs. */
json_t *release_behaviour_difference_json(const ReleaseDifference *difference);
