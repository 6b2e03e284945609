/* A clock that ran ahead leaves jobs and quotas waiting for a time that is far off. */
#pragma once

#include "app/app.h"

/* Clocks that are kept in time never differ by this much. */
#define CLOCK_TOLERANCE_SECONDS (10 * MINUTE_SECONDS)

typedef struct {
    gint64 mended_ms; /* by the steady clock; 0 before the first time */
} ClockWatch;

/* The latest time at which any worker has been seen; INSTANT_UNKNOWN if none has. */
MUST_CHECK gboolean clock_latest_seen(App *app, Instant *seen, GError **error);

/* Notes the time. If it is earlier than one noted before, every job falls due now. */
MUST_CHECK gboolean clock_watch_look(ClockWatch *watch, App *app, GError **error);
