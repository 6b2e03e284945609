#include "view/browse/sparkline.h"

#include "store/score_store.h"

#include <math.h>

enum {
    MAX_POINTS = 12,
    WIDTH = 60,
    HEIGHT = 20,
};

/* The height stands for at least this many points, so that daily drift looks as small as it is. */
#define LEAST_SPAN 10.0

static double trust_at(const json_t *series, size_t position)
{
    return member_number(json_array_get(series, position), "trust", 0);
}

/* A score that rose because an unknown became known did not improve. */
static void keep_comparable_points(json_t *series)
{
    size_t start = 0;
    for (size_t i = 0; i < json_array_size(series); i++)
        if (member_is_true(json_array_get(series, i), "has_other_signals"))
            start = i;
    while (start-- > 0)
        json_array_remove(series, 0);
}

json_t *sparkline_of(Store *store, const char *entry_id, GError **error)
{
    g_autoptr(json_t) series = score_series(store, entry_id, MAX_POINTS, error);
    if (!series)
        return NULL;
    keep_comparable_points(series);
    size_t count = json_array_size(series);
    if (count < 2)
        return json_null();

    double low = trust_at(series, 0), high = low;
    for (size_t i = 1; i < count; i++) {
        low = fmin(low, trust_at(series, i));
        high = fmax(high, trust_at(series, i));
    }
    double middle = (low + high) / 2, span = fmax(high - low, LEAST_SPAN);
    g_autoptr(GString) points = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(points, "%s%zu,%ld", i > 0 ? " " : "", i * WIDTH / (count - 1),
                               lround(HEIGHT * (0.5 - (trust_at(series, i) - middle) / span)));
    return json_pack("{s:s, s:f, s:f}", "points", points->str, "from", trust_at(series, 0), "to",
                     trust_at(series, count - 1));
}
