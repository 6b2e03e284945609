/* OpenSSF Scorecard's score and checks, from its own API or else from deps.dev's copy. */
#include "formats/sources/openssf.h"
#include "collect/sources/github_repos.h"
#include "collect/sources/releases.h"
#include "record/repo.h"

#include <string.h>

static const Quota quota = {"scorecard", "scorecard"};

static char *question(const Entry *entry)
{
    const char *repo = entry_own_repo(entry);
    gboolean is_covered =
        repo && (repo_is_on_github(repo) || g_str_has_prefix(repo, "gitlab.com/"));
    gboolean is_gone = json_is_true(entry->signals[SIGNAL_REPO_GONE].value);
    return is_covered && !is_gone ? g_ascii_strdown(repo, -1) : NULL;
}

/* Scorecard's paths are case-sensitive, so GitHub's own spelling is used once it is known. */
static const char *exact_name(const Entry *entry)
{
    const char *repo = entry_own_repo(entry);
    const char *name = member_text(entry->signals[SIGNAL_REPO_IDENTITY].value, "name");
    return name && g_ascii_strcasecmp(name, repo) == 0 ? name : NULL;
}

static json_t *read_result(const json_t *body, GError **error)
{
    json_t *result = openssf_result(body);
    if (!result)
        survey_fail_shape(error);
    return result;
}

static json_t *ask_openssf(Survey *survey, const char *project, GError **error)
{
    g_autofree char *url = survey_url(survey, "sources.scorecard_url", "/projects/%s", project);
    g_autoptr(json_t) body = survey_json(survey, &quota, &(NetRequest){.url = url}, error);
    return body ? read_result(body, error) : NULL;
}

static json_t *ask_depsdev(Survey *survey, const char *project, GError **error)
{
    g_autofree char *id = url_part(project);
    g_autofree char *path = g_strconcat("/v3/projects/", id, NULL);
    g_autoptr(json_t) body = depsdev_get(survey, path, error);
    if (!body)
        return NULL;
    if (!member_get(body, "scorecard") && member_get(body, "projectKey"))
        return survey_fail_null(error, SURVEY_NOT_FOUND, "deps.dev has no Scorecard result");
    return read_result(member_get(body, "scorecard"), error);
}

static void take_result(Inquiry *inquiry, json_t *result)
{
    json_t *score = member_get(result, "score");
    inquiry_answer(inquiry, SIGNAL_OPENSSF_REPORT, json_incref(result));
    if (score)
        inquiry_answer(inquiry, SIGNAL_OPENSSF_SCORE, json_incref(score));
    else
        inquiry_keep(inquiry, SIGNAL_OPENSSF_SCORE, OUTCOME_ABSENT, "the scan was inconclusive");
}

static void take_unscanned(Inquiry *inquiry)
{
    const char *reason = "Scorecard has not scanned the repository";
    inquiry_absent(inquiry, SIGNAL_OPENSSF_REPORT, reason);
    /* Under a spelling that GitHub has not confirmed, a 404 proves little. */
    if (github_repo_of(inquiry->entry) && !exact_name(inquiry->entry))
        inquiry_keep(inquiry, SIGNAL_OPENSSF_SCORE, OUTCOME_ABSENT, reason);
    else
        inquiry_absent(inquiry, SIGNAL_OPENSSF_SCORE, reason);
}

/* During an outage, an older or undated copy must not displace what Scorecard itself said. */
static gboolean improves_on_known(const Entry *entry, const json_t *copy)
{
    const Signal *score = &entry->signals[SIGNAL_OPENSSF_SCORE];
    Instant known = score->imported
                        ? score->observed_at
                        : member_instant(entry->signals[SIGNAL_OPENSSF_REPORT].value, "date");
    return !score->value || member_instant(copy, "date") > known;
}

static gboolean ask(Survey *survey, Inquiry *inquiry, GError **error)
{
    const Entry *entry = inquiry->entry;
    g_autofree char *url = repo_url(exact_name(entry) ? exact_name(entry) : entry_own_repo(entry));
    const char *project = url + strlen("https://");
    g_autoptr(GError) first = NULL;
    g_autoptr(json_t) result = ask_openssf(survey, project, &first);
    if (result) {
        take_result(inquiry, result);
        return TRUE;
    }
    gboolean is_unscanned = inquiry_found_nothing(inquiry, SIGNAL_OPENSSF_SCORE, first);
    if (!is_unscanned)
        inquiry_fail(inquiry, first);
    if (survey_was_unasked(first))
        return TRUE;

    g_autoptr(GError) second = NULL;
    g_autoptr(json_t) copy = ask_depsdev(survey, project, &second);
    if (copy && (is_unscanned || improves_on_known(entry, copy))) {
        inquiry->answered_by = SOURCE_DEPSDEV;
        take_result(inquiry, copy);
    } else if (is_unscanned && inquiry_found_nothing(inquiry, SIGNAL_OPENSSF_SCORE, second)) {
        take_unscanned(inquiry);
    } else if (is_unscanned) {
        g_propagate_prefixed_error(error, g_steal_pointer(&second), "deps.dev: ");
        return FALSE;
    }
    return TRUE;
}

const Source openssf_source = {
    .name = "scorecard",
    .service = "OpenSSF Scorecard",
    .summary = "OpenSSF Scorecard",
    .signals = SIGNAL_BIT(SIGNAL_OPENSSF_SCORE) | SIGNAL_BIT(SIGNAL_OPENSSF_REPORT),
    .question = question,
    .ask = ask,
    .batch_size = 10,
    .concurrency = 10,
    .after = SOURCES("github"),
};
