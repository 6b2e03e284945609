#include "settings/settings.h"

static const Setting settings[] = {
    {"sandbox.timeout_seconds", SETTING_NUMBER, "20",
     "The time that a parser may take over one page, list, archive, image or skill.",
     .minimum = 0.001, .maximum = 86400},
    {"sandbox.memory_mib", SETTING_INTEGER, "1024", "The memory that a parser's process may use.",
     .minimum = 16, .maximum = 1e6},
    {0},
};

const SettingGroup sandbox_settings = {settings};
