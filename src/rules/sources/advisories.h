/* Known vulnerabilities in an entry's packages. They stand beside the score and never change it. */
#pragma once

#include "record/advisory.h"
#include "record/entry.h"

/* The signal's value has, for each ecosystem whose package counts, what affects its latest release:
 *     {ECOSYSTEM: {version, advisories}}
 * and, for every public package that the entry names, what affects any release:
 *     {packages: {PURL: advisories in their stored form}}
 * This adds one package, with all its advisories, to such a value. */
void advisories_signal_add(json_t *value, const Entry *entry, const Package *package,
                           const GPtrArray *advisories);

/* Of Advisory, for every version; NULL when they have not been gathered. The caller unrefs. */
GPtrArray *entry_package_advisories(const Entry *entry, const Package *package);

/* The latest version of the package that counts for the entry, or NULL. Borrowed. */
const char *entry_latest_version(const Entry *entry, const Package *package);

/* Whether it is what npm leaves in the place of malware. */
gboolean version_is_placeholder(const char *version);

/* [{id, aliases, severity, summary, fixed_in, ecosystem, package, version}], worst first: those of
 * the latest releases, and the malware of a package that has been taken down. The caller unrefs. */
json_t *entry_advisories(const Entry *entry);
