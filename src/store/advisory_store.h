/* The advisories of OSV's dumps. */
#pragma once

#include "record/advisory.h"
#include "store/store.h"

/* After this long a dump's silence about a package no longer says that it is clean. */
#define ADVISORY_DUMP_DAYS 30

/* For a record that is replaced or withdrawn. */
MUST_CHECK gboolean advisory_store_forget(Store *store, const char *id, GError **error);
MUST_CHECK gboolean advisory_store_add(Store *store, const Package *package,
                                       const Advisory *advisory, GError **error);
MUST_CHECK gboolean advisory_store_mark_dump(Store *store, PackageEcosystem ecosystem, Instant now,
                                             GError **error);

/* Appends those of every version of a public package, unless their ids are there already.
 * `*is_whole` says whether a recent dump covers its ecosystem. */
MUST_CHECK gboolean advisory_store_find(Store *store, const Package *package, Instant now,
                                        GPtrArray *advisories, gboolean *is_whole, GError **error);
