/* Findings about a package as a whole, which no pattern in its code gives. */
#pragma once

#include "record/release.h"

typedef enum {
    PACKAGE_RULE_INSTALL_STEP,
    PACKAGE_RULE_STARTUP_FILE,
    PACKAGE_RULE_DIRECT_DEPENDENCY,
    PACKAGE_RULE_MANIFEST_DIFFERS,
    PACKAGE_RULE_LOOKALIKE_NAME,
    PACKAGE_RULE_OTHER_WHEELS,
} PackageRule;

/* The caller frees. */
Finding *package_finding(PackageRule rule, const char *file, const char *excerpt);

/* Adds one for each way in which the archive's manifest departs from the registry's. Both are in
 * the form of ReleaseContents's. */
void findings_add_manifest_differences(GPtrArray *findings, const json_t *listed,
                                       const json_t *packed);

/* The popular package that this one's name could be mistaken for, or NULL. The caller frees. */
char *package_imitated(const Package *package);
