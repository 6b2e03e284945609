#include "base/text.h"
#include "record/claims.h"
#include "record/repo.h"
#include "rules/identity.h"
#include "rules/policy/target.h"
#include "rules/releases/entry_packages.h"
#include "rules/releases/release_axis.h"
#include "rules/sources/backlink.h"
#include "rules/sources/packages.h"
#include "rules/submissions/domain.h"

#include <string.h>

enum {
    DISTANCE_ID,
    DISTANCE_EXACT,
    DISTANCE_PACKAGE,
    DISTANCE_OTHER_TARGET, /* a server's second address or package, or its image */
    DISTANCE_AGENTS_REPO,  /* an agent is its repository; servers and skills may share one */
    DISTANCE_REPO,
    DISTANCE_FORMER_REPO,
    DISTANCE_HOMEPAGE,
};

/* The MCP registry proves a name's namespace, but not the repository or endpoint that it names. */
static gboolean namespace_owns_url(const char *name, const char *url)
{
    g_autofree char *domain = domain_of_namespace(name);
    /* A template's variable stands for any label. */
    g_autofree char *filled = url ? g_strdelimit(g_strdup(url), "{}", 'x') : NULL;
    return domain_shares_site(domain, filled);
}

static gboolean claim_has_key(const Entry *entry, const char *field,
                              char *(*make_key)(const char *), const char *key)
{
    g_autofree char *own = entry_claim(entry, field) ? make_key(entry_claim(entry, field)) : NULL;
    return text_equal(own, key);
}

/* Borrowed; NULL when the entry's CLAIM_TARGETS have none with that key. */
static const char *target_with_key(const Entry *entry, const char *key)
{
    json_t *each;
    size_t i;
    json_array_foreach(member_get(entry->claims, CLAIM_TARGETS), i, each) {
        g_autofree char *own =
            json_is_string(each) ? key_for_target(json_string_value(each)) : NULL;
        if (text_equal(own, key))
            return json_string_value(each);
    }
    return NULL;
}

static Fit fit_url(const char *key, const Entry *entry, const char *name)
{
    gboolean is_main = claim_has_key(entry, "endpoint", key_for_url, key);
    const char *endpoint = is_main ? entry_claim(entry, "endpoint") : target_with_key(entry, key);
    const char *url = endpoint ? endpoint : entry_claim(entry, "homepage");
    return (Fit){.is_stranger = name && !namespace_owns_url(name, url),
                 .is_uninspected = endpoint && !is_main,
                 .distance = is_main    ? DISTANCE_EXACT
                             : endpoint ? DISTANCE_OTHER_TARGET
                                        : DISTANCE_HOMEPAGE,
                 .matched_by = endpoint ? "endpoint" : "homepage"};
}

/* GitHub's images are named as its repositories are. */
static gboolean namespace_owns_image(const char *name, const char *image)
{
    return name && g_str_has_prefix(image, "ghcr.io/") &&
           repo_is_in_namespace(image + strlen("ghcr.io/"), name);
}

static Fit fit_other_target(const char *matched_by, gboolean is_own)
{
    return (Fit){.is_stranger = !is_own,
                 .is_uninspected = TRUE,
                 .distance = DISTANCE_OTHER_TARGET,
                 .matched_by = matched_by};
}

static Fit fit_package(const Ecosystem *ecosystem, const Entry *entry, const char *name)
{
    PackageLink link = package_link(entry, ecosystem);
    gboolean is_backed = name && (link == LINK_ATTESTED || link == LINK_CLAIMED) &&
                         repo_is_in_namespace(entry_claim(entry, "repo"), name);
    return (Fit){.is_disowned = !package_counts(entry, ecosystem),
                 .is_stranger = name && !is_backed,
                 .distance = DISTANCE_PACKAGE,
                 .matched_by = "package"};
}

/* A package from another registry is not its public namesake. */
static Fit fit_named_package(const Package *asked, const Entry *entry, const char *name)
{
    const Ecosystem *ecosystem = &ecosystems[asked->ecosystem];
    if (entry_names_package(entry, asked))
        return !asked->registry && entry_main_ecosystem(entry, asked) &&
                       package_is_public(entry, ecosystem)
                   ? fit_package(ecosystem, entry, name)
                   : fit_other_target("package", FALSE);
    Fit fit = fit_other_target("package", FALSE);
    fit.is_unconfirmed = TRUE;
    fit.is_elsewhere =
        asked->registry ||
        (entry_main_ecosystem(entry, asked) &&
         registry_standing(entry, ecosystem, entry_claim(entry, ecosystem->registry_claim)) ==
             REGISTRY_OTHER);
    return fit;
}

/* Whoever built an image can label it with the server that it is. */
static gboolean image_names_server(const Entry *entry, const Package *image, const char *name)
{
    g_autoptr(Package) newest = package_with_version(image, NULL);
    const EntryRelease *release = name ? entry_release(entry, newest) : NULL;
    return release && text_equal(release->server_name, name);
}

static Fit fit_repo(const LookupTarget *target, const Entry *entry, const char *name)
{
    const char *repo = entry_claim(entry, "repo");
    gboolean is_present = repo && !entry_claim(entry, "same_as") &&
                          g_ascii_strcasecmp(repo, target->values[CLUE_REPO]) == 0;
    int distance = text_equal(entry_kind(entry), KIND_AGENT) ? DISTANCE_AGENTS_REPO : DISTANCE_REPO;
    return (Fit){.is_stranger = name && !repo_is_in_namespace(target->values[CLUE_REPO], name),
                 .distance = is_present ? distance : DISTANCE_FORMER_REPO,
                 .matched_by = "repository"};
}

static Fit fit_claims(const LookupTarget *target, Clue clue, const Entry *entry)
{
    const char *name = entry_claim(entry, "registry_name");
    g_autofree char *key = clue == CLUE_ID ? NULL : lookup_target_key(target, clue);
    switch (clue) {
    case CLUE_ID:
        return (Fit){.distance = DISTANCE_ID, .matched_by = "id"};
    case CLUE_IDENTITY:
        return (Fit){.distance = DISTANCE_EXACT, .matched_by = name ? "registry_name" : "folder"};
    case CLUE_DIGEST:
        return (Fit){
            .is_stranger = name != NULL, .distance = DISTANCE_EXACT, .matched_by = "digest"};
    case CLUE_URL:
        return fit_url(key, entry, name);
    case CLUE_REPO:
        return fit_repo(target, entry, name);
    case CLUE_IMAGE:
        return fit_other_target("image",
                                namespace_owns_image(name, target->values[clue]) ||
                                    image_names_server(entry, target->packages[clue], name));
    default:
        return fit_named_package(target->packages[clue], entry, name);
    }
}

Fit lookup_target_fit(const LookupTarget *target, Clue clue, const Entry *entry)
{
    Fit fit = fit_claims(target, clue, entry);
    fit.is_stranger |= !entry_is_vouched_for(entry);
    return fit;
}
