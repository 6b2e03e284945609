#include "settings/settings.h"

static const Setting settings[] = {
    {"registry.sync_hours", SETTING_INTEGER, "1",
     "Hours between syncs from the MCP registry, once `assay sync` has been run; 0 stops them.",
     .maximum = 24 * 365},
    {"registry.meta_key", SETTING_TEXT, "local.assay/trust",
     "The key of our results in the _meta of /v0.1/servers. Use your own domain, reversed."},
    {"registry.only_allowed", SETTING_BOOLEAN, "false",
     "Whether /v0.1/servers holds only the latest versions of the servers that the policy allows."},
    {0},
};

const SettingGroup registry_settings = {settings};
