#include "rules/sources/packages.h"

#include "base/text.h"
#include "base/translatable.h"
#include "record/package.h"
#include "rules/sources/backlink.h"

const Ecosystem ecosystems[ECOSYSTEM_COUNT] = {
    [ECOSYSTEM_NPM] = {"npm", "npm", "npm_package", SIGNAL_NPM_RELEASE, SIGNAL_NPM_PROVENANCE,
                       SIGNAL_NPM_DOWNLOADS, "npm_registry"},
    [ECOSYSTEM_PYPI] = {"pypi", "PyPI", "pypi_package", SIGNAL_PYPI_RELEASE, SIGNAL_PYPI_PROVENANCE,
                        SIGNAL_PYPI_DOWNLOADS, "pypi_registry"},
};

const LinkDefinition link_definitions[LINK_COUNT] = {
    [LINK_UNKNOWN] = {"unknown", N_("has not been checked against the repository")},
    [LINK_ATTESTED] = {"attested", N_("was built from this repository, as its provenance shows")},
    [LINK_CLAIMED] = {"claimed", N_("names this repository, without proof")},
    [LINK_UNSTATED] = {"unstated", N_("names no repository")},
    [LINK_FOREIGN] = {"foreign", N_("belongs to another repository"), .is_flagged = TRUE},
    [LINK_MISSING] = {"missing", N_("does not exist"), .is_flagged = TRUE},
};

gboolean entry_goes_by_repo(const Entry *entry, const char *repo)
{
    for (size_t i = 0; i < json_array_size(entry->former_repos); i++)
        if (text_equal_in_any_case(json_string_value(json_array_get(entry->former_repos, i)), repo))
            return TRUE;
    return text_equal_in_any_case(entry_claim(entry, "repo"), repo);
}

RegistryStanding registry_standing(const Entry *entry, const Ecosystem *ecosystem, const char *url)
{
    const Signal *release = &entry->signals[ecosystem->release];
    if (!url)
        return REGISTRY_PUBLIC;
    if (!package_registries_equal(url, entry_claim(entry, ecosystem->registry_claim)))
        return REGISTRY_UNCONFIRMED;
    if (release->outcome == OUTCOME_NOT_APPLICABLE)
        return REGISTRY_OTHER;
    /* The public registry is asked about it only once its address has been confirmed. */
    return release->observed_at != INSTANT_UNKNOWN ? REGISTRY_PUBLIC : REGISTRY_UNCONFIRMED;
}

gboolean package_is_public(const Entry *entry, const Ecosystem *ecosystem)
{
    return registry_standing(entry, ecosystem, entry_claim(entry, ecosystem->registry_claim)) ==
           REGISTRY_PUBLIC;
}

static gboolean is_missing(const Entry *entry, const Ecosystem *ecosystem)
{
    const Signal *release = &entry->signals[ecosystem->release];
    if (release->value || release->observed_at == INSTANT_UNKNOWN ||
        !package_is_public(entry, ecosystem))
        return FALSE;
    /* deps.dev lags behind the registries, so its word needs that of the download counts. */
    const Signal *downloads = &entry->signals[ecosystem->downloads];
    return !text_equal(release->source, SOURCE_DEPSDEV) ||
           (!downloads->value && downloads->observed_at != INSTANT_UNKNOWN);
}

PackageLink package_link(const Entry *entry, const Ecosystem *ecosystem)
{
    const json_t *release = entry->signals[ecosystem->release].value;
    if (is_missing(entry, ecosystem))
        return LINK_MISSING;
    if (!release || !entry_claim(entry, "repo"))
        return LINK_UNKNOWN;
    const char *built_from = json_string_value(entry->signals[ecosystem->provenance].value);
    if (built_from)
        return entry_goes_by_repo(entry, built_from) ? LINK_ATTESTED : LINK_FOREIGN;
    const json_t *repos = member_get(release, "repos");
    for (size_t i = 0; i < json_array_size(repos); i++)
        if (entry_goes_by_repo(entry, json_string_value(json_array_get(repos, i))))
            return LINK_CLAIMED;
    return json_array_size(repos) > 0 ? LINK_FOREIGN : LINK_UNSTATED;
}

gboolean package_counts(const Entry *entry, const Ecosystem *ecosystem)
{
    if (!entry_claim(entry, ecosystem->claim) || !entry_links_count(entry) ||
        !package_is_public(entry, ecosystem))
        return FALSE;
    PackageLink link = package_link(entry, ecosystem);
    if (link_definitions[link].is_flagged)
        return FALSE;
    /* An operator's word stands until it is contradicted; a stranger's needs support. */
    const json_t *hosts = member_get(entry->signals[ecosystem->release].value, "hosts");
    return link == LINK_ATTESTED || link == LINK_CLAIMED || entry_is_vouched_for(entry) ||
           backlink_among(entry, hosts);
}

/* What the packages of one entry add up to. */
typedef struct {
    json_t *value;
    Instant oldest; /* of the answers; G_MAXINT64 while there is none */
    GString *sources;
    GString *flags;
    const Signal *failed;
    gboolean is_incomplete;
} Tally;

static void tally_clear(Tally *tally)
{
    json_decref(tally->value);
    g_string_free(tally->sources, TRUE);
    g_string_free(tally->flags, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tally, tally_clear)

static void count_answer(Tally *tally, const Signal *answer)
{
    tally->oldest = MIN(tally->oldest, answer->observed_at);
    if (!text_equal(tally->sources->str, answer->source))
        g_string_append_printf(tally->sources, "%s%s", tally->sources->len ? "+" : "",
                               answer->source);
}

static void count_package(Tally *tally, const Entry *entry, const Ecosystem *ecosystem,
                          SignalId total)
{
    const LinkDefinition *link = &link_definitions[package_link(entry, ecosystem)];
    if (link->is_flagged) {
        g_string_append_printf(tally->flags, "%sthe %s package %s", tally->flags->len ? "; " : "",
                               ecosystem->label, link->meaning);
        tally->oldest = MIN(tally->oldest, entry->signals[ecosystem->release].observed_at);
    }
    if (!package_counts(entry, ecosystem))
        return;
    gboolean is_sum = total == SIGNAL_DOWNLOADS;
    const Signal *part = &entry->signals[is_sum ? ecosystem->downloads : ecosystem->provenance];
    if (outcome_is_failure(part->outcome))
        tally->failed = part;
    if (part->observed_at == INSTANT_UNKNOWN)
        tally->is_incomplete = TRUE;
    else
        count_answer(tally, part);
    if (!part->value)
        return;
    g_autoptr(json_t) before = tally->value;
    tally->value = is_sum
                       ? json_integer(json_integer_value(before) + json_integer_value(part->value))
                       : json_boolean(json_is_true(before) || json_is_string(part->value));
}

/* An imported total gives way only to a whole and newer one, or to a package's being flagged. */
static gboolean import_stands(const Signal *total, const Tally *tally)
{
    gboolean is_whole = !tally->is_incomplete || json_is_true(tally->value);
    gboolean is_newer = tally->oldest != G_MAXINT64 && tally->oldest >= total->observed_at;
    return total->imported && tally->flags->len == 0 && !(is_whole && is_newer);
}

static void lend(Entry *entry, SignalId id)
{
    g_auto(Tally) tally = {
        .oldest = G_MAXINT64, .sources = g_string_new(NULL), .flags = g_string_new(NULL)};
    gboolean names_any = FALSE;
    for (int i = 0; i < ECOSYSTEM_COUNT; i++)
        if (entry_claim(entry, ecosystems[i].claim)) {
            names_any = TRUE;
            count_package(&tally, entry, &ecosystems[i], id);
        }

    Signal *total = &entry->signals[id];
    if (!names_any)
        return;
    if (!import_stands(total, &tally)) {
        signal_clear(total);
        if (tally.oldest == G_MAXINT64 && !tally.failed)
            return;
        total->value = json_incref(tally.value);
        total->observed_at = tally.oldest == G_MAXINT64 ? INSTANT_UNKNOWN : tally.oldest;
        total->source = g_strdup(tally.sources->len ? tally.sources->str
                                 : tally.failed     ? tally.failed->source
                                                    : "assay");
    }
    Outcome answered = total->value ? OUTCOME_OK : OUTCOME_ABSENT;
    total->outcome = tally.failed ? tally.failed->outcome : answered;
    json_decref(total->reason);
    total->reason = tally.failed       ? json_incref(tally.failed->reason)
                    : tally.flags->len ? json_text(tally.flags->str)
                                       : NULL;
}

static gboolean anything_observed(const Entry *entry)
{
    for (const Ecosystem *each = ecosystems; each < ecosystems + ECOSYSTEM_COUNT; each++)
        if (entry->signals[each->release].outcome != OUTCOME_NONE ||
            entry->signals[each->downloads].outcome != OUTCOME_NONE)
            return TRUE;
    return FALSE;
}

void packages_lend(Entry *entry)
{
    if (!anything_observed(entry))
        return;
    lend(entry, SIGNAL_DOWNLOADS);
    lend(entry, SIGNAL_PROVENANCE);
}
