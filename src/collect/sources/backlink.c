/* Whether the repository and packages that a stranger named point back at the domain that they
 * proved. Anyone can name a famous repository; only its owner can set its website. */
#include "rules/sources/backlink.h"
#include "collect/sources/github_repos.h"
#include "collect/sources/releases.h"
#include "record/repo.h"

static const char *repo_in_question(const Entry *entry)
{
    return entry->is_submission ? entry_claim(entry, "repo") : backlink_unproven_repo(entry);
}

static const char *public_package(const Entry *entry, const Ecosystem *ecosystem)
{
    return package_is_public(entry, ecosystem) ? entry_claim(entry, ecosystem->claim) : NULL;
}

static char *question(const Entry *entry)
{
    const char *repo = repo_in_question(entry);
    g_autofree char *domain = entry->is_submission || repo ? backlink_domain(entry) : NULL;
    const char *npm = public_package(entry, &ecosystems[ECOSYSTEM_NPM]);
    const char *pypi = public_package(entry, &ecosystems[ECOSYSTEM_PYPI]);
    if (!domain || !(repo || npm || pypi))
        return NULL;
    return g_strjoin(" ", domain, repo ? repo : "", npm ? npm : "", pypi ? pypi : "", NULL);
}

static gboolean check_repository(Survey *survey, const Entry *entry, gboolean *points_back,
                                 GError **error)
{
    const char *repo = repo_in_question(entry);
    if (!repo || !repo_is_on_github(repo))
        return TRUE;
    g_autoptr(json_t) facts = github_look_up(survey, repo, error);
    /* A repository that goes away keeps its link, and so gets its warning. */
    *points_back = member_is_true(facts, "is_public")
                       ? backlink_is(entry, member_text(facts, "homepage"))
                   : entry->is_submission ? entry->link_confirmed
                                          : entry_claim(entry, "repo") != NULL;
    return facts != NULL;
}

/* A package speaks for a repository only if it was built from it, since its publisher can name any
 * repository at all. */
static gboolean check_package(Survey *survey, const Entry *entry, const Ecosystem *ecosystem,
                              gboolean *points_back, GError **error)
{
    g_auto(LatestRelease) latest = {0};
    g_autoptr(GError) cause = NULL;
    if (!latest_release_fetch(survey, entry, ecosystem, &latest, &cause) &&
        (latest.release || !survey_found_nothing(cause))) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    const char *repo = repo_in_question(entry), *built_from = json_string_value(latest.provenance);
    gboolean is_its_own = !repo || entry_goes_by_repo(entry, built_from) ||
                          (built_from && g_ascii_strcasecmp(repo, built_from) == 0);
    *points_back = is_its_own && backlink_among(entry, member_get(latest.release, "hosts"));
    return TRUE;
}

static gboolean ask(Survey *survey, Inquiry *inquiry, GError **error)
{
    const Entry *entry = inquiry->entry;
    gboolean points_back = FALSE;
    if (!check_repository(survey, entry, &points_back, error))
        return FALSE;
    const char *finding = "the repository's website is on the proven domain";
    for (const Ecosystem *each = ecosystems; !points_back && each < ecosystems + ECOSYSTEM_COUNT;
         each++) {
        if (public_package(entry, each) && !check_package(survey, entry, each, &points_back, error))
            return FALSE;
        finding = "a package links to the proven domain";
    }
    if (!points_back)
        finding = repo_in_question(entry) ? "neither the repository's website nor a package "
                                            "built from it is on the proven domain"
                                          : "no package links to the proven domain";
    inquiry_answer(inquiry, SIGNAL_BACKLINK,
                   json_pack("{sb ss ss*}", "points_back", points_back, "finding", finding, "repo",
                             backlink_unproven_repo(entry)));
    return TRUE;
}

const Source backlink_source = {
    .name = "backlink",
    .service = N_("its own links"),
    .summary = N_("Whether a submission's links point back"),
    .signals = SIGNAL_BIT(SIGNAL_BACKLINK),
    .question = question,
    .ask = ask,
    .batch_size = 10,
};
