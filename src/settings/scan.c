#include "settings/settings.h"

static const char *const engines[] = {"auto", "pcre2", NULL};

static const Setting settings[] = {
    {"scan.rules", SETTING_TEXT, NULL, "Files of your own scan rules, separated by commas."},
    {"scan.waivers", SETTING_TEXT, NULL,
     "Files of findings that you accept, each with a reason, separated by commas."},
    {"scan.timeout_seconds", SETTING_NUMBER, "20",
     "The time that one skill may take before its scan is called incomplete.", .maximum = 86400},
    {"scan.engine", SETTING_CHOICE, "auto",
     "auto uses Vectorscan where it can run; pcre2 gives the same findings more slowly.",
     .choices = engines},
    {"opinion.url", SETTING_URL, NULL,
     "An OpenAI-compatible endpoint to which scan and inspect send what they read, for a second "
     "opinion. Its key, if it needs one, comes from ASSAY_OPINION_KEY."},
    {"opinion.model", SETTING_TEXT, NULL, "The model to ask for at opinion.url."},
    {"opinion.timeout_seconds", SETTING_INTEGER, "120", "How long to wait for each of its answers.",
     .minimum = 1, .maximum = 3600},
    {0},
};

const SettingGroup scan_settings = {settings};
