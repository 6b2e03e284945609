#include "settings/settings.h"

static const Setting settings[] = {
    {"battery.valid_days", SETTING_NUMBER, "180", "Days for which a passed run counts.",
     .maximum = 36500, .is_parameter = TRUE},
    {"battery.dead_after_runs", SETTING_INTEGER, "3",
     "Unreachable runs in a row before an entry is dead.", .minimum = 1, .maximum = 1e6,
     .is_parameter = TRUE},
    {"battery.dead_after_hours", SETTING_NUMBER, "48", "Hours that those runs must span.",
     .maximum = 1e6, .is_parameter = TRUE},
    {"battery.interval_hours", SETTING_NUMBER, "168", "Hours between an entry's runs.",
     .minimum = 0.001, .maximum = 1e6},
    {"battery.failing_interval_hours", SETTING_NUMBER, "24",
     "Hours between runs while a check is failing.", .minimum = 0.001, .maximum = 1e6},
    {0},
};

const SettingGroup battery_settings = {settings};
