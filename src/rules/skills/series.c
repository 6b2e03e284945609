#include "rules/skills/series.h"

#include "rules/skills/skill_state.h"

static Instant time_at(const json_t *series, size_t place)
{
    return (Instant)json_number_value(json_array_get(json_array_get(series, place), 0));
}

static double value_at(const json_t *series, size_t place)
{
    return json_number_value(json_array_get(json_array_get(series, place), 1));
}

static gboolean is_same_day(Instant a, Instant b)
{
    return a / DAY_SECONDS == b / DAY_SECONDS;
}

void series_add(json_t *series, Instant at, double value)
{
    size_t place = json_array_size(series);
    while (place > 0 && time_at(series, place - 1) > at)
        place--;
    if (place < json_array_size(series) && is_same_day(time_at(series, place), at))
        return;
    if (place > 0 && is_same_day(time_at(series, place - 1), at))
        json_array_remove(series, --place);
    json_array_insert_new(series, place, json_pack("[I, I]", (json_int_t)at, (json_int_t)value));

    Instant horizon = time_at(series, json_array_size(series) - 1) - HEAT_MEMORY_DAYS * DAY_SECONDS;
    while (json_array_size(series) > 1 && time_at(series, 1) <= horizon)
        json_array_remove(series, 0);
}

void series_cut(json_t *series, Instant now)
{
    for (size_t count = json_array_size(series); count > 0 && time_at(series, count - 1) > now;
         count--)
        json_array_remove(series, count - 1);
}

SeriesChange series_change(const json_t *series, int days, Instant now)
{
    size_t count = json_array_size(series);
    if (count == 0 || whole_days_between(time_at(series, count - 1), now) > HEAT_MEMORY_DAYS)
        return (SeriesChange){0};

    size_t last = count - 1;
    gint64 window = days * DAY_SECONDS;
    for (size_t place = last; place-- > 0;) {
        gint64 span = time_at(series, last) - time_at(series, place);
        if (span < window - WINDOW_SLACK_SECONDS)
            continue;
        double share = span > window + WINDOW_SLACK_SECONDS ? (double)window / (double)span : 1;
        return (SeriesChange){TRUE, share * (value_at(series, last) - value_at(series, place)),
                              time_at(series, place), time_at(series, last)};
    }
    return (SeriesChange){0};
}
