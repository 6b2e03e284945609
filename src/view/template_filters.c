#include "view/template_filters.h"

#include "base/json_write.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

#define UNKNOWN "unknown"

static char *as_plain_text(const json_t *value)
{
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    return !value || json_is_null(value) ? g_strdup("") : json_write(value, JSON_STYLE_CANONICAL);
}

static char *format_instant(const char *filter, const json_t *value, const TemplateClock *clock)
{
    Instant instant = json_integer_value(value);
    if (!json_is_integer(value) && !instant_parse(json_string_value(value), &instant))
        return g_strdup(UNKNOWN);
    if (text_equal(filter, "age"))
        return g_strconcat(duration_in_words(clock->now - instant).text, " ago", NULL);

    int interval = g_time_zone_find_interval(clock->zone, G_TIME_TYPE_UNIVERSAL, instant);
    /* A bare date is the same day everywhere. */
    gboolean is_bare_date = json_string_length(value) == strlen("2026-05-03");
    Instant local = instant + (is_bare_date ? 0 : g_time_zone_get_offset(clock->zone, interval));
    if (text_equal(filter, "date"))
        return g_strdup(instant_date(local).text);
    return g_strdup_printf("%s, %.5s (%s)", instant_date(local).text,
                           instant_rfc3339(local).text + strlen("2026-05-03T"),
                           g_time_zone_get_identifier(clock->zone));
}

static char *format_number(const char *filter, const json_t *value)
{
    if (!json_is_number(value))
        return g_strdup(UNKNOWN);
    double number = json_number_value(value);
    if (text_equal(filter, "tenths"))
        return g_strdup(text_tenths(number).text);
    if (text_equal(filter, "percent"))
        return g_strconcat(text_count(llround(number * 100)).text, "%", NULL);
    return g_strdup(text_count(llround(number)).text);
}

static const char *as_link(const char *text)
{
    /* Browsers read //host, /\host, and either with a tab or line break inside, as another site. */
    gboolean is_local = text && *text == '/' && text[1] != '/' && !strpbrk(text, "\\\t\r\n");
    return is_local || text_is_web_url(text) ? text : "#";
}

char *template_filter(const char *name, const json_t *value, const TemplateClock *clock)
{
    if (!*name)
        return as_plain_text(value);
    if (text_equal(name, "date") || text_equal(name, "time") || text_equal(name, "age"))
        return format_instant(name, value, clock);
    if (text_equal(name, "count") || text_equal(name, "tenths") || text_equal(name, "percent"))
        return format_number(name, value);
    if (text_equal(name, "list"))
        return json_list_join(value, ", ");
    if (text_equal(name, "json"))
        return json_write(value, JSON_STYLE_PRETTY);
    if (text_equal(name, "href"))
        return g_strdup(as_link(json_string_value(value)));
    g_autofree char *plain = as_plain_text(value);
    return text_equal(name, "uri") ? g_uri_escape_string(plain, NULL, FALSE) : NULL;
}
