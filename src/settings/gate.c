#include "settings/settings.h"

static const Setting settings[] = {
    {"gate.export_max_days", SETTING_INTEGER, "7",
     "How many days after its publication the gate still takes facts from a signed export.",
     .maximum = 36500},
    {"gate.cache", SETTING_BOOLEAN, "true",
     "Whether the gate keeps what it found in a file, so as not to scan the same bytes again."},
    {0},
};

const SettingGroup gate_settings = {settings};
