#include "settings/settings.h"

static const Setting settings[] = {
    {"sitemap.max_urls", SETTING_INTEGER, "50000",
     "The most addresses in one sitemap. With more, /sitemap.xml is an index of several.",
     .minimum = 1, .maximum = 50000},
    {0},
};

const SettingGroup sitemap_settings = {settings};
