#include "settings/settings.h"

static const Setting settings[] = {
    {"requests.client_limit", SETTING_INTEGER, "30",
     "Requests to use something that one client may send in an hour.", .minimum = 1,
     .maximum = 1e9},
    {"requests.open_limit", SETTING_INTEGER, "1000",
     "Such requests that may wait for an operator at once; 0 takes none.", .maximum = 1e9},
    {"reports.days", SETTING_INTEGER, "30", "How long a report of use counts, and is kept.",
     .minimum = 1, .maximum = 3650},
    {"reports.limit", SETTING_INTEGER, "20000", "Projects and machines whose reports are kept.",
     .maximum = 1e9},
    {"server.require_token", SETTING_BOOLEAN, "false",
     "Whether every read needs a token, from `assay operators add NAME --reader`."},
    {"guard.answer_hours", SETTING_NUMBER, "72",
     "How long a guard may go by this registry's signed answer while it cannot ask again.",
     .minimum = 0.0001, .maximum = 24 * 365},
    {"guard.recheck_seconds", SETTING_NUMBER, "300",
     "How often a running guard asks the registry again.", .minimum = 0.01, .maximum = 86400},
    {0},
};

const SettingGroup company_settings = {settings};
