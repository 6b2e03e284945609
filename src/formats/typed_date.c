#include "formats/typed_date.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

#define DIGITS "0123456789"

enum {
    FIRST_YEAR = 1970,
    SPREADSHEET_DAY_OF_1970 = 25569,
};

typedef struct {
    int numbers[3]; /* of the date, as written */
    size_t digits[3];
    int count;
    int named_month;
    char separator; /* after the first number */
    gboolean has_time;
    int hour;
    gint64 seconds; /* within the hour, less the zone's offset */
} Parts;

static int take_number(const char **at, size_t *digits)
{
    *digits = strspn(*at, DIGITS);
    int number = *digits <= 8 ? (int)g_ascii_strtoll(*at, NULL, 10) : -1;
    *at += *digits;
    return number;
}

static gboolean take_clock(const char **at, int hour, Parts *parts)
{
    int fields[2] = {0, 0};
    size_t digits = 2;
    for (int i = 0; i < 2 && **at == ':' && digits == 2; i++) {
        ++*at;
        fields[i] = take_number(at, &digits);
    }
    if ((**at == '.' || **at == ',') && g_ascii_isdigit((*at)[1]))
        *at += 1 + strspn(*at + 1, DIGITS);
    gboolean is_first = !parts->has_time;
    parts->has_time = TRUE;
    parts->hour = hour;
    parts->seconds = fields[0] * MINUTE_SECONDS + fields[1];
    return is_first && digits == 2 && hour >= 0 && hour < 24 && fields[0] < 60 && fields[1] <= 60;
}

static gboolean take_offset(const char **at, Parts *parts)
{
    int sign = *(*at)++ == '-' ? -1 : 1;
    size_t digits;
    int number = take_number(at, &digits);
    int hours = digits > 2 ? number / 100 : number;
    int minutes = digits > 2 ? number % 100 : 0;
    if (**at == ':') {
        ++*at;
        minutes = take_number(at, &digits);
    }
    parts->seconds -= sign * (hours * HOUR_SECONDS + minutes * MINUTE_SECONDS);
    return digits > 0 && digits <= 4 && hours <= 14 && minutes < 60;
}

static int find_by_start(const char *word, const char *const *names, int count)
{
    for (int i = 0; strlen(word) >= 3 && i < count; i++)
        if (g_str_has_prefix(names[i], word))
            return i + 1;
    return 0;
}

static gboolean take_word(const char **at, Parts *parts)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    static const char *const days[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday"};
    static const char *const fillers[] = {"st", "nd", "rd", "th",  "of",
                                          "at", "t",  "z",  "utc", "gmt"};

    size_t length = strspn(*at, "abcdefghijklmnopqrstuvwxyz");
    g_autofree char *word = g_strndup(*at, length);
    *at += length;
    if (text_equal(word, "am") || text_equal(word, "pm")) {
        gboolean is_valid = parts->has_time && parts->hour <= 12;
        parts->hour = parts->hour % 12 + (*word == 'p' ? 12 : 0);
        return is_valid;
    }
    int month = find_by_start(word, months, G_N_ELEMENTS(months));
    if (month && !parts->named_month) {
        parts->named_month = month;
        return TRUE;
    }
    return find_by_start(word, days, G_N_ELEMENTS(days)) ||
           text_position(word, fillers, G_N_ELEMENTS(fillers)) >= 0;
}

static gboolean take_digits(const char **at, Parts *parts)
{
    size_t digits;
    int number = take_number(at, &digits);
    if (**at == ':')
        return take_clock(at, number, parts);
    if (parts->count == 3)
        return FALSE;
    if (parts->count == 0)
        parts->separator = **at;
    parts->digits[parts->count] = digits;
    parts->numbers[parts->count++] = number;
    return number >= 0;
}

static gboolean split_parts(const char *text, Parts *parts)
{
    static const char *const spellings[][2] = {
        {"年", "-"}, {"月", "-"}, {"日", " "}, {"a.m.", "am"}, {"p.m.", "pm"}};
    g_autofree char *folded = text_fold(text);
    g_autoptr(GString) plain = g_string_new(folded);
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        g_string_replace(plain, spellings[i][0], spellings[i][1], 0);

    *parts = (Parts){0};
    gboolean valid = TRUE;
    for (const char *at = plain->str; valid && *at;) {
        gboolean has_date = parts->count + (parts->named_month > 0) >= 3;
        if (g_ascii_isdigit(*at))
            valid = take_digits(&at, parts);
        else if (g_ascii_islower(*at))
            valid = take_word(&at, parts);
        else if (*at == '+' || (*at == '-' && parts->has_time && (has_date || parts->named_month)))
            valid = parts->has_time && take_offset(&at, parts);
        else
            valid = strchr(" ,./-", *at++) != NULL;
    }
    return valid;
}

static gboolean has_year_last(const Parts *parts)
{
    return parts->count == 3 && !parts->named_month && parts->digits[0] <= 2;
}

/* 26-05-20 may be the international order with a short year. */
static gboolean may_have_year_first(const Parts *parts)
{
    return parts->separator == '-' && parts->digits[0] == 2 && parts->digits[2] == 2 &&
           parts->numbers[1] <= 12 && parts->numbers[2] <= 31 &&
           parts->numbers[0] != parts->numbers[2];
}

static DateOrder order_shown(const Parts *parts)
{
    if (!has_year_last(parts) || may_have_year_first(parts) ||
        (parts->numbers[0] > 12) == (parts->numbers[1] > 12))
        return ORDER_UNKNOWN;
    return parts->numbers[0] > 12 ? ORDER_DAY_FIRST : ORDER_MONTH_FIRST;
}

DateOrder typed_date_order_shown(const char *text)
{
    Parts parts;
    return split_parts(text, &parts) ? order_shown(&parts) : ORDER_UNKNOWN;
}

static Reading assemble(const Parts *parts, int year, int month, int day, Instant *instant)
{
    gboolean is_written_whole = parts->digits[0] > 2 || parts->digits[parts->count - 1] > 2;
    if (!is_written_whole)
        year += year < FIRST_YEAR % 100 ? 2000 : 1900;
    Instant midnight = year >= FIRST_YEAR ? instant_from_date(year, month, day) : INSTANT_UNKNOWN;
    if (midnight == INSTANT_UNKNOWN)
        return READING_INVALID;
    *instant = midnight + parts->hour * HOUR_SECONDS + parts->seconds;
    return READING_SURE;
}

static Reading read_year_last(const Parts *parts, DateOrder order, Instant *instant)
{
    const int *n = parts->numbers;
    if (order_shown(parts) != ORDER_UNKNOWN)
        order = order_shown(parts);
    /* No country writes the month first with dots. */
    if (order == ORDER_UNKNOWN && (parts->separator == '.' || n[0] == n[1]))
        order = ORDER_DAY_FIRST;
    if (order == ORDER_MONTH_FIRST)
        return assemble(parts, n[2], n[0], n[1], instant);
    Reading reading = assemble(parts, n[2], n[1], n[0], instant);
    return reading == READING_SURE && order == ORDER_UNKNOWN ? READING_AMBIGUOUS : reading;
}

/* Their lengths tell them apart: days since 1900, and seconds or milliseconds since 1970. */
static gboolean read_counted_time(const char *text, Instant *instant)
{
    size_t digits = strspn(text, DIGITS);
    double number;
    if ((digits != 5 && digits != 9 && digits != 10 && digits != 13) || strpbrk(text, "e%") ||
        typed_decimal(text, &number) != READING_SURE)
        return FALSE;
    if (digits == 5)
        number = (number - SPREADSHEET_DAY_OF_1970) * (double)DAY_SECONDS;
    *instant = llround(digits == 13 ? number / 1000 : number);
    return *instant >= 0;
}

Reading typed_date(const char *text, DateOrder order, Instant *instant)
{
    if (read_counted_time(text, instant))
        return READING_SURE;
    Parts parts;
    if (!split_parts(text, &parts))
        return READING_INVALID;

    const int *n = parts.numbers;
    if (parts.named_month && parts.count == 2)
        return parts.digits[0] == 4 ? assemble(&parts, n[0], parts.named_month, n[1], instant)
                                    : assemble(&parts, n[1], parts.named_month, n[0], instant);
    if (has_year_last(&parts))
        return read_year_last(&parts, order, instant);
    if (!parts.named_month && parts.count == 3 && parts.digits[0] == 4)
        return assemble(&parts, n[0], n[1], n[2], instant);
    if (!parts.named_month && parts.count == 1 && parts.digits[0] == 8)
        return assemble(&parts, n[0] / 10000, n[0] / 100 % 100, n[0] % 100, instant);
    return READING_INVALID;
}

gboolean typed_expiry(const char *value, Instant *expires_at, GError **error)
{
    Reading reading = typed_date(value, typed_date_order_shown(value), expires_at);
    if (reading == READING_AMBIGUOUS)
        return fail(error, ERROR_INPUT, "could be read day first or month first; write YYYY-MM-DD");
    if (reading != READING_SURE)
        return fail(error, ERROR_INPUT, "must be a date, such as 2027-03-31");
    if (*expires_at % DAY_SECONDS == 0 && !strchr(value, ':'))
        *expires_at += DAY_SECONDS;
    return TRUE;
}
