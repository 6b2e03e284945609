/* Package managers' lock files, which say what a range of versions stands for. */
#pragma once

#include "base/error.h"
#include "record/package.h"

typedef struct {
    char *name, *version;
    char *integrity; /* or else the address that it comes from; may be NULL */
    char *folder;    /* the workspace that it is installed in; only npm says */
} InstalledCopy;

typedef struct {
    const char *name;
    PackageEcosystem ecosystem;
    gboolean (*read)(const char *text, GArray *copies, GError **error);
} InstalledFile;

extern const InstalledFile installed_files[]; /* ended by {0} */

/* Of InstalledCopy, in order of name. The caller unrefs. */
MUST_CHECK GArray *installed_read(const InstalledFile *kind, const char *text, GError **error);

/* The position of the first copy with that name, or of the one that would follow it. */
guint installed_find(const GArray *copies, const char *name);
