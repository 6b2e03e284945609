#include "settings/settings.h"

static const char *const admissions[] = {"auto", "review", "closed", NULL};

static const Setting settings[] = {
    {"submissions.admit", SETTING_CHOICE, "auto",
     "What a passed domain proof does: auto lists the entry, review makes it a candidate and "
     "holds its later updates, and closed takes no new listing.",
     .choices = admissions},
    {"submissions.allow_http", SETTING_BOOLEAN, "false",
     "Lets a proof use http://HOST:PORT, for tests and intranets."},
    {"submissions.client_limit", SETTING_INTEGER, "100",
     "Nonces, and submissions, that one client may send in an hour. Off when server.rate_limit is "
     "0.",
     .minimum = 1, .maximum = 1e9},
    {"submissions.target_limit", SETTING_INTEGER, "20",
     "Proofs, and battery runs, that submissions may aim at one site in ten minutes.", .minimum = 1,
     .maximum = 1e9},
    {0},
};

const SettingGroup submission_settings = {settings};
