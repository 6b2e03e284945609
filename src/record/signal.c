#include "record/signal.h"

#include "base/message.h"
#include "base/text.h"

#define DETAIL(name, label, of)                                                                    \
    {                                                                                              \
        name, label, .subject = (of), .is_internal = TRUE, .is_detail = TRUE                       \
    }

const SignalDefinition signal_definitions[SIGNAL_COUNT] = {
    [SIGNAL_STARS] = {"stars", "Stars", SIGNAL_TYPE_COUNT, SUBJECT_REPO},
    [SIGNAL_FORKS] = {"forks", "Forks", SIGNAL_TYPE_COUNT, SUBJECT_REPO},
    [SIGNAL_PUSHED_AT] = {"pushed_at", "Last push", SIGNAL_TYPE_TIME, SUBJECT_REPO},
    [SIGNAL_COMMITS] = {"commits_30d", "Commits in 30 days", SIGNAL_TYPE_COUNT, SUBJECT_REPO},
    [SIGNAL_LICENSE] = {"license", "Licence", SIGNAL_TYPE_LICENSE, SUBJECT_REPO},
    [SIGNAL_ARCHIVED] = {"archived", "Archived", SIGNAL_TYPE_FLAG, SUBJECT_REPO},
    [SIGNAL_DOWNLOADS] = {"weekly_downloads", "Downloads in a week", SIGNAL_TYPE_COUNT,
                          SUBJECT_PACKAGES},
    [SIGNAL_OPENSSF_SCORE] = {"scorecard_score", "OpenSSF Scorecard", SIGNAL_TYPE_NUMBER,
                              SUBJECT_REPO, .maximum = 10},
    [SIGNAL_PROVENANCE] = {"has_provenance", "Package provenance", SIGNAL_TYPE_FLAG,
                           SUBJECT_PACKAGES},
    [SIGNAL_SIGNED_RATIO] = {"signed_commits_ratio", "Signed commits", SIGNAL_TYPE_NUMBER,
                             SUBJECT_REPO, .maximum = 1},
    [SIGNAL_MENTIONS] = {"hn_mentions_30d", "Hacker News mentions in 30 days", SIGNAL_TYPE_COUNT,
                         SUBJECT_SEARCH_TERM},
    [SIGNAL_PUBLIC_ACTIONS] = {"public_actions_30d", "Public actions in 30 days", SIGNAL_TYPE_COUNT,
                               SUBJECT_FINGERPRINTS},
    [SIGNAL_REPO_GONE] = {"repo_gone", "Private or deleted", SIGNAL_TYPE_FLAG, SUBJECT_REPO,
                          .is_internal = TRUE},
    [SIGNAL_REPO_IDENTITY] = DETAIL("repo_identity", "Repository", SUBJECT_REPO),
    [SIGNAL_OPENSSF_REPORT] = DETAIL("scorecard_report", "Scorecard's checks", SUBJECT_REPO),
    [SIGNAL_NPM_RELEASE] = DETAIL("npm_release", "npm release", SUBJECT_NPM_PACKAGE),
    [SIGNAL_NPM_PROVENANCE] = DETAIL("npm_provenance", "npm provenance", SUBJECT_NPM_PACKAGE),
    [SIGNAL_NPM_DOWNLOADS] = DETAIL("npm_downloads", "npm downloads", SUBJECT_NPM_PACKAGE),
    [SIGNAL_PYPI_RELEASE] = DETAIL("pypi_release", "PyPI release", SUBJECT_PYPI_PACKAGE),
    [SIGNAL_PYPI_PROVENANCE] = DETAIL("pypi_provenance", "PyPI provenance", SUBJECT_PYPI_PACKAGE),
    [SIGNAL_PYPI_DOWNLOADS] = DETAIL("pypi_downloads", "PyPI downloads", SUBJECT_PYPI_PACKAGE),
    [SIGNAL_ADVISORIES] = DETAIL("advisories", "Advisories", SUBJECT_PACKAGES),
    [SIGNAL_BACKLINK] = DETAIL("backlink", "Link to the proven domain", SUBJECT_LINKS),
};

static const char *const outcome_names[] = {NULL,          "ok",   "absent", "not_applicable",
                                            "unavailable", "error"};

int signal_find(const char *name)
{
    for (int id = 0; name && id < SIGNAL_COUNT; id++)
        if (*signal_definitions[id].name == *name && text_equal(signal_definitions[id].name, name))
            return id;
    return -1;
}

const char *outcome_name(Outcome outcome)
{
    return outcome_names[outcome];
}

Outcome outcome_parse(const char *name)
{
    int position = text_position(name, outcome_names, G_N_ELEMENTS(outcome_names));
    return position < 0 ? OUTCOME_NONE : (Outcome)position;
}

gboolean outcome_is_failure(Outcome outcome)
{
    return outcome == OUTCOME_UNAVAILABLE || outcome == OUTCOME_ERROR;
}

void signal_clear(Signal *signal)
{
    json_decref(signal->value);
    g_free(signal->source);
    json_decref(signal->reason);
    *signal = (Signal){.observed_at = INSTANT_UNKNOWN};
}

json_t *signal_to_json(const Signal *signal)
{
    json_t *json = json_object();
    member_set(json, "value", json_or_null(signal->value));
    member_set(json, "observed_at", json_instant(signal->observed_at));
    member_set_text(json, "source", signal->source);
    member_set_text(json, "outcome", outcome_name(signal->outcome));
    if (signal->imported)
        member_set(json, "imported", json_true());
    if (signal->reason)
        member_set_message(json, "reason", json_incref(signal->reason));
    return json;
}

void signal_from_json(Signal *signal, const json_t *json)
{
    signal_clear(signal);
    signal->value = json_incref(member_get(json, "value"));
    signal->observed_at = member_instant(json, "observed_at");
    signal->source = g_strdup(member_text(json, "source"));
    signal->imported = member_is_true(json, "imported");
    signal->outcome = outcome_parse(member_text(json, "outcome"));
    signal->reason = member_message(json, "reason");
}
