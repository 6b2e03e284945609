#include "view/score_chart.h"

#include "base/text.h"

enum {
    WIDTH = 1000,
    HEIGHT = 100, /* the highest score */
};

static Instant time_of(const json_t *series, size_t place)
{
    return member_instant(json_array_get(series, place), "at");
}

/* One sweep records a point for each source that answers, and those steps are no trend. */
static json_t *last_of_each_day(const json_t *series)
{
    json_t *days = json_array();
    for (size_t i = 0; i < json_array_size(series); i++) {
        while (json_array_size(days) > 0 &&
               time_of(days, json_array_size(days) - 1) / DAY_SECONDS >=
                   time_of(series, i) / DAY_SECONDS)
            json_array_remove(days, json_array_size(days) - 1);
        json_array_append(days, json_array_get(series, i));
    }
    return days;
}

static double x_of(const json_t *series, size_t place)
{
    Instant start = time_of(series, 0), end = time_of(series, json_array_size(series) - 1);
    return WIDTH * (double)(time_of(series, place) - start) / (double)(end - start);
}

static ShortText y_of(const json_t *series, size_t place, const char *score)
{
    return text_tenths(HEIGHT - member_number(json_array_get(series, place), score, 0));
}

/* In steps, since a score holds until the next observation. */
static json_t *line_of(const json_t *series, const char *score)
{
    g_autoptr(GString) path = g_string_new(NULL);
    g_string_printf(path, "M0 %s", y_of(series, 0, score).text);
    for (size_t i = 1; i < json_array_size(series); i++)
        g_string_append_printf(path, "H%.0fV%s", x_of(series, i), y_of(series, i, score).text);
    return json_string(path->str);
}

/* Strokes of no length, whose round caps stay round however the box is stretched. */
static json_t *dots_of(const json_t *series)
{
    g_autoptr(GString) path = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(series); i++)
        g_string_append_printf(path, "M%.0f %sh0", x_of(series, i), y_of(series, i, "trust").text);
    return json_string(path->str);
}

json_t *score_chart(const json_t *changes)
{
    g_autoptr(json_t) series = last_of_each_day(changes);
    size_t count = json_array_size(series);
    if (count < 2)
        return NULL;
    json_t *points = json_array();
    for (size_t i = count; i-- > 0;)
        json_array_append(points, json_array_get(series, i));
    return json_pack("{s:o, s:o, s:o, s:o, s:O, s:O, s:o}", "trust", line_of(series, "trust"),
                     "ceiling", line_of(series, "ceiling"), "health", line_of(series, "health"),
                     "dots", dots_of(series), "first", json_array_get(series, 0), "last",
                     json_array_get(series, count - 1), "points", points);
}
