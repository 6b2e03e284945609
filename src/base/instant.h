/* Points in time, as whole seconds since 1970 in UTC. Nothing here reads the clock. */
#pragma once

#include "base/error.h"

typedef gint64 Instant;

#define INSTANT_UNKNOWN G_MININT64
#define MINUTE_SECONDS ((gint64)60)
#define HOUR_SECONDS (60 * MINUTE_SECONDS)
#define DAY_SECONDS (24 * HOUR_SECONDS)

/* Short text returned by value, so that there is nothing to free. `f(x).text` lives to the end of
 * the statement; keep the struct in a variable to use it longer. */
typedef struct {
    char text[48];
} ShortText;

/* Reads RFC 3339, or a bare date as its midnight. A time without an offset is in UTC. */
MUST_CHECK gboolean instant_parse(const char *text, Instant *instant);

/* INSTANT_UNKNOWN when the calendar has no such day. */
Instant instant_from_date(int year, int month, int day);

ShortText instant_rfc3339(Instant instant); /* 2026-05-03T10:35:00Z */
ShortText instant_date(Instant instant);    /* 3 May 2026 */

/* "under a minute", "1 hour", "213 days". */
ShortText duration_in_words(gint64 seconds);

/* Never negative. */
gint64 whole_days_between(Instant earlier, Instant later);
