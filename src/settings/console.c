#include "settings/settings.h"

static const Setting settings[] = {
    {"console.session_hours", SETTING_NUMBER, "12", "How long a sign-in to the console lasts.",
     .minimum = 0.0001, .maximum = 720},
    {"console.attempt_limit", SETTING_INTEGER, "10",
     "Wrong tokens that one client may offer in fifteen minutes, to all servers together.",
     .minimum = 1, .maximum = 1e9},
    {"disputes.client_limit", SETTING_INTEGER, "5", "Disputes that one client may open in an hour.",
     .minimum = 1, .maximum = 1e9},
    {"disputes.open_limit", SETTING_INTEGER, "5000",
     "Disputes that may wait for an operator at once; 0 takes none.", .maximum = 1e9},
    {0},
};

const SettingGroup console_settings = {settings};
