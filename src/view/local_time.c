#include "view/local_time.h"

#include <string.h>

static gpointer hold_zone(gpointer zone)
{
    return g_time_zone_ref(zone);
}

GTimeZone *site_zone(const App *app)
{
    GTimeZone *zone = g_time_zone_new_identifier(settings_text(app->settings, "site.timezone"));
    /* GLib reads a zone's file again whenever nobody holds the zone. */
    static GOnce held = G_ONCE_INIT;
    if (zone)
        g_once(&held, hold_zone, zone);
    return zone ? zone : g_time_zone_new_utc();
}

gint64 zone_offset(GTimeZone *zone, Instant instant)
{
    return g_time_zone_get_offset(zone,
                                  g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, instant));
}

ShortText site_day(const App *app, Instant instant)
{
    g_autoptr(GTimeZone) zone = site_zone(app);
    ShortText day = instant_rfc3339(instant + zone_offset(zone, instant));
    day.text[strlen("2026-05-26")] = '\0';
    return day;
}

RuleContext site_rule_context(const App *app)
{
    g_autoptr(GTimeZone) zone = site_zone(app);
    RuleContext context = app_rule_context(app);
    context.utc_offset = zone_offset(zone, context.now);
    return context;
}
