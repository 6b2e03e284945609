#include "settings/settings.h"

static const Setting settings[] = {
    {"mcp.origins", SETTING_TEXT, NULL,
     "Origins of web pages that may call /mcp besides site.url's, separated by commas."},
    {0},
};

const SettingGroup mcp_settings = {settings};
