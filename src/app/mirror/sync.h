/* Following an MCP registry. Each page is stored with the cursor after it, so an interrupted sync
 * resumes, and a finished one is followed by asking only for what was updated since. */
#pragma once

#include "app/import.h"
#include "collect/quota.h"

typedef struct {
    ImportCounts counts; /* of entries; one whose versions span two pages counts in both */
    gint64 pages;
    gint64 invalid;      /* rows that were passed over */
    json_t *passed_over; /* for the first of them, a line with its name and the cause */
    char *problem;       /* why it is partial; NULL when it reached the end. */
} SyncResult;

void sync_result_clear(SyncResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SyncResult, sync_result_clear)

/* `from_start` asks for everything again. A failure of the registry is a `problem`, not an error.
 * Nothing is hidden unless the registry says that it is deleted. */
MUST_CHECK gboolean registry_sync(App *app, const QuotaFetcher *fetcher, gboolean from_start,
                                  SyncResult *result, GError **error);
