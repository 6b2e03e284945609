#include "view/template_filters.h"

#include "base/json_write.h"
#include "base/message.h"
#include "base/text.h"
#include "base/translations.h"
#include "view/catalogue.h"
#include "view/local_time.h"
#include "view/plain_words.h"

#include <math.h>
#include <string.h>

enum {
    SHORT_DIGEST_DIGITS = 12
};

#define FILTER(name)                                                                               \
    static char *name(const json_t *value, G_GNUC_UNUSED const char *argument,                     \
                      G_GNUC_UNUSED const TemplateClock *clock)

static char *unknown(const TemplateClock *clock)
{
    return catalogue_translate(clock->locale, N_("unknown"));
}

/* Takes the message. */
static char *in_language(const TemplateClock *clock, json_t *message)
{
    g_autoptr(json_t) taken = message;
    return catalogue_translate_message(clock->locale, taken);
}

static gboolean read_instant(const json_t *value, Instant *instant)
{
    *instant = json_integer_value(value);
    return json_is_integer(value) || instant_parse(json_string_value(value), instant);
}

static gboolean read_local_time(const json_t *value, GTimeZone *zone, Instant *local)
{
    if (!read_instant(value, local))
        return FALSE;
    /* A bare date is the same day everywhere. */
    if (json_string_length(value) != strlen("2026-05-03"))
        *local += zone_offset(zone, *local);
    return TRUE;
}

FILTER(as_plain_text)
{
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    return !value || json_is_null(value) ? g_strdup("") : json_write(value, JSON_STYLE_CANONICAL);
}

FILTER(as_date)
{
    Instant local;
    if (!read_local_time(value, clock->zone, &local))
        return unknown(clock);
    ShortText english = instant_date(local);
    const char *known =
        clock->locale == LOCALE_ENGLISH ? english.text : member_text(clock->dates, english.text);
    char *date = known ? g_strdup(known) : in_language(clock, message_date(local));
    if (!known && clock->dates)
        member_set_text(clock->dates, english.text, date);
    return date;
}

FILTER(as_time)
{
    Instant local;
    if (!read_local_time(value, clock->zone, &local))
        return unknown(clock);
    g_autofree char *date = as_date(value, NULL, clock);
    return g_strdup_printf("%s%s %.5s (%s)", date, clock->locale == LOCALE_ENGLISH ? "," : "",
                           instant_rfc3339(local).text + strlen("2026-05-03T"),
                           g_time_zone_get_identifier(clock->zone));
}

FILTER(as_age)
{
    Instant instant;
    if (!read_instant(value, &instant))
        return unknown(clock);
    if (clock->is_stopped)
        return as_date(value, NULL, clock);
    return in_language(clock,
                       message_new(N_("[ago] %p ago"), message_duration(clock->now - instant)));
}

FILTER(as_count)
{
    return json_is_number(value) ? g_strdup(text_count(llround(json_number_value(value))).text)
                                 : unknown(clock);
}

FILTER(as_tenths)
{
    return json_is_number(value) ? g_strdup(text_tenths(json_number_value(value)).text)
                                 : unknown(clock);
}

FILTER(as_percent)
{
    if (!json_is_number(value))
        return unknown(clock);
    /* Rounding must not turn a few into none, or most into all. */
    double percent = json_number_value(value) * 100;
    if (percent > 0 && percent < 1)
        return g_strdup("<1%");
    if (percent > 99 && percent < 100)
        return g_strdup(">99%");
    return g_strconcat(text_count(llround(percent)).text, "%", NULL);
}

FILTER(as_translated)
{
    if (json_is_object(value))
        return catalogue_translate_message(clock->locale, value);
    g_autofree char *english = as_plain_text(value, NULL, clock);
    return catalogue_translate(clock->locale, english);
}

FILTER(as_known_translation)
{
    const char *text = json_string_value(value);
    const char *known =
        text && clock->locale != LOCALE_ENGLISH ? catalogue_find(clock->locale, text) : NULL;
    return known && translations_of(text) ? g_strdup(known) : as_plain_text(value, NULL, clock);
}

FILTER(as_source)
{
    g_autofree char *name = as_plain_text(value, NULL, clock);
    return catalogue_translate(clock->locale, source_in_words(name));
}

FILTER(as_short_digest)
{
    g_autofree char *whole = as_plain_text(value, NULL, clock);
    return g_utf8_substring(whole, 0, MIN(g_utf8_strlen(whole, -1), SHORT_DIGEST_DIGITS));
}

FILTER(as_plural)
{
    const char *colon = argument ? strchr(argument, ':') : NULL;
    if (!colon)
        return g_strdup("");
    return json_number_value(value) == 1 ? g_strndup(argument, (gsize)(colon - argument))
                                         : g_strdup(colon + 1);
}

FILTER(as_list)
{
    return json_list_join(value, clock->locale == LOCALE_ENGLISH ? ", " : "、");
}

FILTER(as_json)
{
    return json_write(value, JSON_STYLE_PRETTY);
}

FILTER(as_uri_part)
{
    g_autofree char *plain = as_plain_text(value, NULL, clock);
    return g_uri_escape_string(plain, NULL, FALSE);
}

FILTER(as_link)
{
    const char *text = json_string_value(value);
    /* Browsers read //host, /\host, and either with a tab or line break inside, as another site. */
    gboolean is_local = text && *text == '/' && text[1] != '/' && !strpbrk(text, "\\\t\r\n");
    return g_strdup(is_local || text_is_web_url(text) ? text : "#");
}

TemplateFilter template_filter_named(const char *name)
{
    static const struct {
        const char *name;
        TemplateFilter filter;
    } filters[] = {
        {"", as_plain_text},        {"date", as_date},
        {"time", as_time},          {"age", as_age},
        {"count", as_count},        {"tenths", as_tenths},
        {"percent", as_percent},    {"t", as_translated},
        {"plural", as_plural},      {"list", as_list},
        {"json", as_json},          {"uri", as_uri_part},
        {"href", as_link},          {"known", as_known_translation},
        {"short", as_short_digest}, {"source", as_source},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++)
        if (text_equal(name, filters[i].name))
            return filters[i].filter;
    return NULL;
}
