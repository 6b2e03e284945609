#include "base/instant.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

gboolean instant_parse(const char *text, Instant *instant)
{
    if (!text)
        return FALSE;
    g_autofree char *full = strlen(text) == strlen("2026-05-03")
                                ? g_strconcat(text, "T00:00:00Z", NULL)
                                : g_ascii_strup(text, -1);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) parsed = g_date_time_new_from_iso8601(full, utc);
    if (!parsed)
        return FALSE;
    *instant = g_date_time_to_unix(parsed);
    return TRUE;
}

Instant instant_from_date(int year, int month, int day)
{
    g_autoptr(GDateTime) date = g_date_time_new_utc(year, month, day, 0, 0, 0);
    return date ? g_date_time_to_unix(date) : INSTANT_UNKNOWN;
}

static gboolean split(Instant instant, struct tm *parts)
{
    time_t seconds = (time_t)instant;
    return instant != INSTANT_UNKNOWN && gmtime_r(&seconds, parts);
}

ShortText instant_rfc3339(Instant instant)
{
    ShortText out = {"unknown"};
    struct tm parts;
    if (split(instant, &parts))
        strftime(out.text, sizeof out.text, "%04Y-%m-%dT%H:%M:%SZ", &parts);
    return out;
}

ShortText instant_date(Instant instant)
{
    static const char *const months[] = {"January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December"};
    ShortText out = {"unknown"};
    struct tm parts;
    if (split(instant, &parts))
        g_snprintf(out.text, sizeof out.text, "%d %s %d", parts.tm_mday, months[parts.tm_mon],
                   parts.tm_year + 1900);
    return out;
}

static ShortText counted(gint64 count, const char *unit)
{
    ShortText out;
    g_snprintf(out.text, sizeof out.text, "%" G_GINT64_FORMAT " %s%s", count, unit,
               count == 1 ? "" : "s");
    return out;
}

ShortText duration_in_words(gint64 seconds)
{
    if (seconds < MINUTE_SECONDS)
        return (ShortText){"under a minute"};
    if (seconds < HOUR_SECONDS)
        return counted(seconds / MINUTE_SECONDS, "minute");
    if (seconds < 2 * DAY_SECONDS)
        return counted(seconds / HOUR_SECONDS, "hour");
    return counted(seconds / DAY_SECONDS, "day");
}

gint64 whole_days_between(Instant earlier, Instant later)
{
    return later > earlier ? (later - earlier) / DAY_SECONDS : 0;
}
