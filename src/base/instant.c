#include "base/instant.h"

#include "base/message.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    DAY_NUMBER_OF_1970 = 719163 /* as GDate counts */
};
#define YEAR_10000 ((Instant)253402300800)

/* The form that Assay writes, which is read and written far more often than any other. */
#define OWN_FORM "0000-00-00T00:00:00Z"

static int read_digits(const char *text, int count)
{
    int number = 0;
    for (int i = 0; i < count; i++)
        number = number * 10 + (text[i] - '0');
    return number;
}

static void write_digits(char *text, int count, gint64 number)
{
    for (; count > 0; number /= 10)
        text[--count] = (char)('0' + number % 10);
}

static gboolean parse_own_form(const char *text, Instant *instant)
{
#pragma GCC unroll 21
    for (size_t i = 0; i < sizeof OWN_FORM; i++)
        if (OWN_FORM[i] == '0' ? text[i] < '0' || text[i] > '9' : text[i] != OWN_FORM[i])
            return FALSE;
    Instant midnight =
        instant_from_date(read_digits(text, 4), read_digits(text + 5, 2), read_digits(text + 8, 2));
    int hour = read_digits(text + 11, 2);
    int minute = read_digits(text + 14, 2);
    int second = read_digits(text + 17, 2);
    if (midnight == INSTANT_UNKNOWN || hour > 23 || minute > 59 || second > 59)
        return FALSE;
    *instant = midnight + hour * HOUR_SECONDS + minute * MINUTE_SECONDS + second;
    return TRUE;
}

gboolean instant_parse(const char *text, Instant *instant)
{
    if (!text)
        return FALSE;
    if (parse_own_form(text, instant))
        return TRUE;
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
    static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1)
        return INSTANT_UNKNOWN;
    int leap_day = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    if (day > days_before[month] - days_before[month - 1] + (month == 2 ? leap_day : 0))
        return INSTANT_UNKNOWN;
    int past = year - 1;
    int number = past * 365 + past / 4 - past / 100 + past / 400 + days_before[month - 1] +
                 (month > 2 ? leap_day : 0) + day;
    return (number - DAY_NUMBER_OF_1970) * DAY_SECONDS;
}

static gboolean split(Instant instant, struct tm *parts)
{
    time_t seconds = (time_t)instant;
    return instant != INSTANT_UNKNOWN && gmtime_r(&seconds, parts);
}

static ShortText write_own_form(Instant instant)
{
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_julian(&date, (guint32)(instant / DAY_SECONDS + DAY_NUMBER_OF_1970));
    ShortText out = {OWN_FORM};
    write_digits(out.text, 4, g_date_get_year(&date));
    write_digits(out.text + 5, 2, g_date_get_month(&date));
    write_digits(out.text + 8, 2, g_date_get_day(&date));
    write_digits(out.text + 11, 2, instant % DAY_SECONDS / HOUR_SECONDS);
    write_digits(out.text + 14, 2, instant % HOUR_SECONDS / MINUTE_SECONDS);
    write_digits(out.text + 17, 2, instant % MINUTE_SECONDS);
    return out;
}

ShortText instant_rfc3339(Instant instant)
{
    if (instant >= 0 && instant < YEAR_10000)
        return write_own_form(instant);
    ShortText out = {"unknown"};
    struct tm parts;
    if (split(instant, &parts))
        strftime(out.text, sizeof out.text, "%04Y-%m-%dT%H:%M:%SZ", &parts);
    return out;
}

static const char *const months[] = {"January",   "February", "March",    "April",
                                     "May",       "June",     "July",     "August",
                                     "September", "October",  "November", "December"};

ShortText instant_date(Instant instant)
{
    ShortText out = {"unknown"};
    struct tm parts;
    if (instant >= 0 && instant < YEAR_10000) {
        /* A list has a date in every row, and gmtime_r() takes a lock that all threads share. */
        ShortText own = write_own_form(instant);
        const char *day = own.text + 8 + (own.text[8] == '0');
        own.text[4] = own.text[10] = '\0';
        char *end =
            stpcpy(stpcpy(stpcpy(out.text, day), " "), months[read_digits(own.text + 5, 2) - 1]);
        stpcpy(stpcpy(end, " "), own.text);
    } else if (split(instant, &parts)) {
        g_snprintf(out.text, sizeof out.text, "%d %s %d", parts.tm_mday, months[parts.tm_mon],
                   parts.tm_year + 1900);
    }
    return out;
}

json_t *message_date(Instant instant)
{
    struct tm parts;
    return split(instant, &parts) ? message_new(N_("[date] %d %s %d"), parts.tm_mday,
                                                months[parts.tm_mon], parts.tm_year + 1900)
                                  : json_string(N_("unknown"));
}

static json_t *counted(gint64 count, const char *one, const char *several)
{
    return message_new(N_("[duration] %ld %s"), (long)count, count == 1 ? one : several);
}

json_t *message_duration(gint64 seconds)
{
    if (seconds < MINUTE_SECONDS)
        return json_string(N_("under a minute"));
    if (seconds < HOUR_SECONDS)
        return counted(seconds / MINUTE_SECONDS, N_("minute"), N_("minutes"));
    if (seconds < 2 * DAY_SECONDS)
        return counted(seconds / HOUR_SECONDS, N_("hour"), N_("hours"));
    return counted(seconds / DAY_SECONDS, N_("day"), N_("days"));
}

ShortText duration_in_words(gint64 seconds)
{
    g_autoptr(json_t) duration = message_duration(seconds);
    ShortText out;
    g_strlcpy(out.text, message_text(duration), sizeof out.text);
    return out;
}

gint64 whole_days_between(Instant earlier, Instant later)
{
    return later > earlier ? (later - earlier) / DAY_SECONDS : 0;
}
