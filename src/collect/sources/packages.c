/* Each package's latest release, and the repositories that its metadata and provenance name. The
 * rules decide from these whether it is the entry's own. */
#include "collect/releases/registry.h"
#include "collect/sources/github_repos.h"
#include "collect/sources/releases.h"
#include "record/repo.h"

/* Bounds the requests that one package's list of links can cause. */
enum {
    MAX_LOOK_UPS = 3
};

static char *question(const Entry *entry, const Ecosystem *ecosystem)
{
    g_autofree char *name = package_name_of(entry, ecosystem);
    g_autofree char *repo = github_repo_question(entry);
    return name && entry_links_count(entry)
               ? g_strconcat(name, " ", repo ? repo : "",
                             entry_claim(entry, ecosystem->registry_claim), NULL)
               : NULL;
}

/* A release keeps the name that its repository had when it was published. If `named` is such a
 * name for the entry's repository, it becomes the present one. */
static gboolean follow_rename(Survey *survey, const Entry *entry, json_t *named, GError **error)
{
    const char *repo = json_string_value(named);
    if (!github_repo_of(entry) || !repo_is_on_github(repo) || entry_goes_by_repo(entry, repo))
        return TRUE;
    g_autoptr(json_t) facts = github_look_up(survey, repo, error);
    if (!facts) {
        /* Postponing would hold up every other package, and few of them need GitHub. */
        if (survey_error_is(*error, SURVEY_POSTPONED))
            (*error)->code = SURVEY_FAILED;
        g_prefix_error(error, "GitHub, asked about the package's repository: ");
        return FALSE;
    }
    if (entry_goes_by_repo(entry, member_text(facts, "name")))
        json_string_set(named, member_text(facts, "name"));
    return TRUE;
}

static gboolean names_own_repo(const Entry *entry, const json_t *repos)
{
    for (size_t i = 0; i < json_array_size(repos); i++)
        if (entry_goes_by_repo(entry, json_string_value(json_array_get(repos, i))))
            return TRUE;
    return FALSE;
}

static gboolean follow_renames(Survey *survey, const Entry *entry, LatestRelease *latest,
                               GError **error)
{
    if (json_is_string(latest->provenance))
        return follow_rename(survey, entry, latest->provenance, error);
    const json_t *repos = member_get(latest->release, "repos");
    for (size_t i = 0; i < MIN(json_array_size(repos), MAX_LOOK_UPS); i++)
        if (!names_own_repo(entry, repos) &&
            !follow_rename(survey, entry, json_array_get(repos, i), error))
            return FALSE;
    return TRUE;
}

/* FALSE with no error for a package that its listing places in another registry. */
static gboolean is_in_public_registry(Survey *survey, const Entry *entry,
                                      const Ecosystem *ecosystem, GError **error)
{
    if (package_is_public(entry, ecosystem))
        return TRUE;
    Registries registries = {survey};
    gboolean is_public =
        registries_is_public(&registries, (PackageEcosystem)(ecosystem - ecosystems),
                             entry_claim(entry, ecosystem->registry_claim), error);
    registries_clear(&registries);
    return is_public;
}

static gboolean ask(Survey *survey, Inquiry *inquiry, const Ecosystem *ecosystem, GError **error)
{
    g_auto(LatestRelease) latest = {0};
    g_autoptr(GError) cause = NULL;
    if (!is_in_public_registry(survey, inquiry->entry, ecosystem, &cause)) {
        if (cause && cause->domain == SURVEY_ERROR) {
            inquiry_fail(inquiry, cause);
            return TRUE;
        }
        Outcome outcome = cause ? OUTCOME_ABSENT : OUTCOME_NOT_APPLICABLE;
        inquiry_keep(inquiry, ecosystem->release, outcome,
                     "it is not known to be in the public registry");
        inquiry_keep(inquiry, ecosystem->provenance, outcome,
                     "it is not known to be in the public registry");
        return TRUE;
    }
    gboolean is_whole = latest_release_fetch(survey, inquiry->entry, ecosystem, &latest, &cause);
    inquiry->answered_by = latest.service;
    if (!latest.release && inquiry_found_nothing(inquiry, ecosystem->release, cause)) {
        inquiry_absent(inquiry, ecosystem->release, "no such package");
        inquiry_absent(inquiry, ecosystem->provenance, "no such package");
        return TRUE;
    }
    if (!is_whole)
        inquiry_fail(inquiry, cause);
    if (!latest.release)
        return TRUE;
    if (!follow_renames(survey, inquiry->entry, &latest, error))
        return FALSE;
    inquiry_answer(inquiry, ecosystem->release, json_incref(latest.release));
    if (is_whole)
        inquiry_answer(inquiry, ecosystem->provenance, json_incref(latest.provenance));
    return TRUE;
}

static char *npm_question(const Entry *entry)
{
    return question(entry, &ecosystems[ECOSYSTEM_NPM]);
}

static gboolean ask_npm(Survey *survey, Inquiry *inquiry, GError **error)
{
    return ask(survey, inquiry, &ecosystems[ECOSYSTEM_NPM], error);
}

static char *pypi_question(const Entry *entry)
{
    return question(entry, &ecosystems[ECOSYSTEM_PYPI]);
}

static gboolean ask_pypi(Survey *survey, Inquiry *inquiry, GError **error)
{
    return ask(survey, inquiry, &ecosystems[ECOSYSTEM_PYPI], error);
}

const Source npm_release_source = {
    .name = "npm_release",
    .service = "npm",
    .summary = N_("npm releases and their provenance"),
    .signals = SIGNAL_BIT(SIGNAL_NPM_RELEASE) | SIGNAL_BIT(SIGNAL_NPM_PROVENANCE),
    .question = npm_question,
    .ask = ask_npm,
    .batch_size = 10,
    .concurrency = 4,
    .after = SOURCES("github"),
};

const Source pypi_release_source = {
    .name = "pypi_release",
    .service = "PyPI",
    .summary = N_("PyPI releases and their provenance"),
    .signals = SIGNAL_BIT(SIGNAL_PYPI_RELEASE) | SIGNAL_BIT(SIGNAL_PYPI_PROVENANCE),
    .question = pypi_question,
    .ask = ask_pypi,
    .batch_size = 10,
    .concurrency = 4,
    .after = SOURCES("github"),
};
