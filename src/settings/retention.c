#include "settings/settings.h"

static const Setting settings[] = {
    {"retention.history_days", SETTING_NUMBER, "400",
     "How long observations, runs, usage, events and rankings are kept; 0 is for ever. Claims, "
     "decisions and reviews always are.",
     .maximum = 1e5},
    {"retention.publication_days", SETTING_NUMBER, "90",
     "How long a publication's entries are kept; 0 is as long as history. Its manifest always is.",
     .maximum = 1e5},
    {0},
};

const SettingGroup retention_settings = {settings};
