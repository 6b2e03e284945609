/* Named numbers that are working state, apart from the record. */
#pragma once

#include "store/store.h"

#define MARK_REFRESH_FINISHED "refresh_finished_at"
#define MARK_REFRESH_SUCCEEDED "refresh_succeeded_at"
#define MARK_CLOCK_SEEN "clock_seen_at"
#define MARK_WORK_DONE "work_done_ms"
#define MARK_PUBLISHED "published_ms"
#define MARK_PUBLISHED_ROW "published_row"

/* `*value` is left alone when the mark was never set. */
MUST_CHECK gboolean job_mark_get(Store *store, const char *name, gint64 *value, GError **error);
MUST_CHECK gboolean job_mark_set(Store *store, const char *name, gint64 value, GError **error);
MUST_CHECK gboolean job_mark_raise(Store *store, const char *name, GError **error); /* by one */
/* To `value`, if it is set and higher. */
MUST_CHECK gboolean job_mark_lower(Store *store, const char *name, gint64 value, GError **error);

/* Removes the marks whose names begin with `start` but not with `kept_start`. */
MUST_CHECK gboolean job_marks_drop_unlike(Store *store, const char *start, const char *kept_start,
                                          GError **error);
