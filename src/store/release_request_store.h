/* The releases that look-ups have asked about, which a job then checks. */
#pragma once

#include "store/store.h"

typedef struct {
    const char *entry;
    const char *package; /* a purl without a version */
    const char *asked;
} ReleaseRequest;

typedef struct {
    gboolean is_known; /* this very request was made since `recently` */
    gint64 for_entry;  /* since `recently` */
    gint64 in_all;     /* since `long_ago` */
} ReleaseRequestCounts;

MUST_CHECK gboolean release_requests_count(Store *store, const ReleaseRequest *request,
                                           Instant recently, Instant long_ago,
                                           ReleaseRequestCounts *counts, GError **error);

/* Also forgets those made before `long_ago`. */
MUST_CHECK gboolean release_request_put(Store *store, const ReleaseRequest *request, Instant now,
                                        Instant long_ago, GError **error);

typedef void (*ReleaseRequestFunc)(const ReleaseRequest *request, gpointer data);
MUST_CHECK gboolean release_requests_each(Store *store, Instant since, ReleaseRequestFunc visit,
                                          gpointer data, GError **error);
