#include "settings/settings.h"

static const Setting settings[] = {
    {"register.period_hours", SETTING_INTEGER, "24",
     "Hours between inspections of an MCP server's endpoint.", .minimum = 1, .maximum = 8760},
    {"register.concurrency", SETTING_INTEGER, "64", "MCP servers that are inspected at once.",
     .minimum = 1, .maximum = 256},
    {0},
};

const SettingGroup register_settings = {settings};
