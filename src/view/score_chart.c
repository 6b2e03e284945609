#include "view/score_chart.h"

#include "base/text.h"

enum {
    WIDTH = 1000,
    HEIGHT = 100, /* the highest score */
};

/* By time; but evenly when all points have one time. */
static double x_of(const json_t *series, size_t place)
{
    size_t last = json_array_size(series) - 1;
    Instant start = member_instant(json_array_get(series, 0), "at");
    Instant span = member_instant(json_array_get(series, last), "at") - start;
    if (span <= 0)
        return WIDTH * (double)place / (double)last;
    Instant elapsed = member_instant(json_array_get(series, place), "at") - start;
    return WIDTH * (double)CLAMP(elapsed, 0, span) / (double)span;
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

json_t *score_chart(const json_t *series)
{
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
