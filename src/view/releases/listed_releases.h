/* The verdict on what one version of a server.json installs, which may not be the newest release.
 */
#pragma once

#include "record/entry.h"
#include "rules/policy/ruling.h"

/* The gravest ruling on the exact releases that `server` names; NULL when there is none that
 * counts. `document` is the entry's ENTRY. The caller frees. */
Ruling *listed_releases_ruling(const Policy *policy, const Entry *entry, json_t *document,
                               const json_t *server, Instant now);
