#include "rules/skills/series.h"

#include "rules/skills/skill_state.h"

typedef struct {
    Instant at;
    gint64 value;
} Point;

GArray *series_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Point));
}

GArray *series_from_json(const json_t *json)
{
    GArray *series = series_new();
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t *pair = json_array_get(json, i);
        Point point = {json_integer_value(json_array_get(pair, 0)),
                       json_integer_value(json_array_get(pair, 1))};
        g_array_append_val(series, point);
    }
    return series;
}

json_t *series_json(const GArray *series)
{
    json_t *json = json_array();
    for (guint i = 0; i < series->len; i++) {
        const Point *point = &g_array_index(series, Point, i);
        json_array_append_new(json,
                              json_pack("[I, I]", (json_int_t)point->at, (json_int_t)point->value));
    }
    return json;
}

static Instant time_at(const GArray *series, guint place)
{
    return g_array_index(series, Point, place).at;
}

static double value_at(const GArray *series, guint place)
{
    return (double)g_array_index(series, Point, place).value;
}

static gboolean is_same_day(Instant a, Instant b)
{
    return a / DAY_SECONDS == b / DAY_SECONDS;
}

void series_add(GArray *series, Instant at, double value)
{
    guint place = series->len;
    while (place > 0 && time_at(series, place - 1) > at)
        place--;
    if (place < series->len && is_same_day(time_at(series, place), at))
        return;
    if (place > 0 && is_same_day(time_at(series, place - 1), at))
        g_array_remove_index(series, --place);
    g_array_insert_vals(series, place, &(Point){at, (gint64)value}, 1);

    Instant horizon = time_at(series, series->len - 1) - HEAT_MEMORY_DAYS * DAY_SECONDS;
    while (series->len > 1 && time_at(series, 1) <= horizon)
        g_array_remove_index(series, 0);
}

void series_cut(GArray *series, Instant now)
{
    for (guint count = series->len; count > 0 && time_at(series, count - 1) > now; count--)
        g_array_remove_index(series, count - 1);
}

SeriesChange series_change(const GArray *series, int days, Instant now)
{
    guint count = series ? series->len : 0;
    if (count == 0 || whole_days_between(time_at(series, count - 1), now) > HEAT_MEMORY_DAYS)
        return (SeriesChange){0};

    guint last = count - 1;
    gint64 window = days * DAY_SECONDS;
    for (guint place = last; place-- > 0;) {
        gint64 span = time_at(series, last) - time_at(series, place);
        if (span < window - WINDOW_SLACK_SECONDS)
            continue;
        double share = span > window + WINDOW_SLACK_SECONDS ? (double)window / (double)span : 1;
        return (SeriesChange){TRUE, share * (value_at(series, last) - value_at(series, place)),
                              time_at(series, place), time_at(series, last)};
    }
    return (SeriesChange){0};
}
