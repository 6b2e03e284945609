#include "settings/settings.h"

static gboolean check_timezone(const char *value, GError **error)
{
    g_autoptr(GTimeZone) zone = g_time_zone_new_identifier(value);
    return zone || fail(error, ERROR_INPUT, "'%s' is not a time zone such as Europe/Paris", value);
}

static const Setting settings[] = {
    {"site.name", SETTING_TEXT, "Assay", "The registry's name, shown on every page."},
    {"site.url", SETTING_URL, NULL,
     "The address at which the public reaches the site. By default, the one given to --listen."},
    {"site.timezone", SETTING_TEXT, "Asia/Taipei",
     "The time zone in which pages show times. JSON always uses UTC.", .check = check_timezone},
    {0},
};

const SettingGroup site_settings = {settings};
