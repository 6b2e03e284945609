/* Package managers' lock files, which say what a range of versions stands for. */
#pragma once

#include "base/json.h"

typedef struct {
    const char *name;
    const char *ecosystem;
    /* An object from each package's name to [{version, integrity, folder}]. Only npm's has the last
     * two; `folder` is the workspace that the copy is installed in. The caller unrefs. */
    json_t *(*read)(const char *text, GError **error);
} InstalledFile;

extern const InstalledFile installed_files[]; /* ended by {0} */
