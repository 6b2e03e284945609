/* The advisories against releases: from OSV, and from its dumps if the app's store has them. The
 * name of a package from a private registry goes to neither. */
#pragma once

#include "app/releases/reader.h"
#include "record/advisory.h"

typedef struct {
    Package *package;
    GPtrArray *advisories; /* of Advisory, worst first; some may be known although it has a cause */
    char *cause;           /* why it is not checked, or NULL */
    gboolean is_private;   /* or an image: OSV has nothing to say of it */
    gboolean is_offline;   /* which is then its cause */
} AdvisoryCheck;

void advisory_check_free(AdvisoryCheck *check);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AdvisoryCheck, advisory_check_free)

/* An AdvisoryCheck for each Package, in order. One without an exact version is given the advisories
 * of every version. The caller unrefs. */
GPtrArray *advisories_check(ReleaseReader *reader, const GPtrArray *packages);

/* One release's own, and then those of its dependencies, each with its `dependency` set. They are
 * the whole graph if deps.dev has it, and else those that `contents` names, which may be NULL.
 * `*shortfall` says when not all were checked. The caller frees both. */
AdvisoryCheck *advisories_check_release(ReleaseReader *reader, const Package *package,
                                        const ReleaseContents *contents, char **shortfall);
