#include "settings/settings.h"

static gboolean check_repository(const char *value, GError **error)
{
    return g_regex_match_simple("^[A-Za-z0-9][\\w-]*/(?!\\.\\.?$)[A-Za-z0-9_.-]+$", value,
                                G_REGEX_DOLLAR_ENDONLY, 0) ||
           fail(error, ERROR_INPUT, "'%s' is not a GitHub repository written as owner/name", value);
}

static const Setting settings[] = {
    {"discover.github_query", SETTING_TEXT, "topic:ai-agents stars:>=100",
     "What `assay discover github` searches for when it is given no query."},
    {"discover.requests_repo", SETTING_TEXT, NULL,
     "The GitHub repository, as owner/name, whose open listing requests become candidates.",
     .check = check_repository},
    {0},
};

const SettingGroup discover_settings = {settings};
