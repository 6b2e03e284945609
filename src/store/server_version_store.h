/* The versions of MCP servers, and the progress of syncs. The caller unrefs each result. */
#pragma once

#include "record/server_version.h"
#include "store/store.h"

/* [{version, status, published_at, is_latest}] as latest_version() takes them, public or not. */
MUST_CHECK json_t *server_versions_of(Store *store, const char *name, GError **error);

/* A member left at zero does not filter. */
typedef struct {
    gboolean include_private;
    gboolean include_deleted;
    const char *name;
    const char *name_part; /* in any letter case */
    const char *version;
    gboolean only_latest;
    const char *updated_since;
    const char *cursor; /* NAME:VERSION */
    int limit;
} VersionQuery;

MUST_CHECK gboolean version_query_check(const VersionQuery *query, GError **error);

/* [{entry, body, is_latest, recorded_at}] by name and version, where `body` is that of the row. */
MUST_CHECK json_t *server_versions_page(Store *store, const VersionQuery *query, GError **error);

/* An object, empty before the first sync from that registry. */
MUST_CHECK json_t *registry_progress_get(Store *store, const char *url, GError **error);
MUST_CHECK gboolean registry_progress_put(Store *store, const char *url, const json_t *progress,
                                          GError **error);
