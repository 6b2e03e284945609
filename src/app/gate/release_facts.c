#include "app/gate/release_facts.h"

#include "app/gate/releases.h"
#include "app/gate/rulings.h"
#include "app/releases/advisories.h"

#include <string.h>

typedef struct {
    const Gate *gate;
    GHashTable *asked;    /* a set of Evidence */
    GPtrArray *packages;  /* that wait for one request */
    GPtrArray *evidences; /* borrowed, for each of those */
    char *failure;
} Inquiry;

static void take_check(Inquiry *inquiry, Evidence *evidence, const AdvisoryCheck *check)
{
    const Package *package = check->package;
    /* Which version of a range is installed is not known, so only malware in reach counts. */
    for (guint i = package_exact_version(package) ? 0 : check->advisories->len; i-- > 0;) {
        const Advisory *advisory = check->advisories->pdata[i];
        if (!advisory->is_malware ||
            !advisory_reaches_range(advisory, package->ecosystem, package->version))
            g_ptr_array_remove_index(check->advisories, i);
    }
    evidence_add_advisories(evidence, check->advisories);
    evidence->advisories_are_known |= !check->cause && package_exact_version(package);
    if (check->cause && !check->is_private && !check->is_offline && !inquiry->failure)
        inquiry->failure = g_strdup(check->cause);
}

/* Whether a Python manifest chooses only the public index, so that its names are no secret. */
static gboolean is_public_index(const Gate *gate, const char *index)
{
    g_auto(GStrv) words = g_strsplit_set(index, " \t\"',;=", -1);
    gboolean names_one = FALSE;
    for (char **word = words; *word; word++) {
        if (!strstr(*word, "://"))
            continue;
        if (!registries_is_public(&releases_reader(gate->releases)->registries, PACKAGE_PYPI, *word,
                                  NULL))
            return FALSE;
        names_one = TRUE;
    }
    return names_one;
}

static void ask_about(Inquiry *inquiry, const Target *target, Evidence *evidence)
{
    const Gate *gate = inquiry->gate;
    const PinnedPackage *pinned = target->package;
    g_autoptr(Package) package = package_from_purl(target->text);
    if (!package || package_is_fetched_directly(pinned->package) ||
        (pinned->index && !is_public_index(gate, pinned->index)))
        return;
    const ReleaseContents *contents =
        pinned->release.digest ? g_tree_lookup(gate->lock->releases, pinned->release.digest) : NULL;
    if (contents) {
        g_autofree char *shortfall = NULL;
        g_autoptr(AdvisoryCheck) check = advisories_check_release(releases_reader(gate->releases),
                                                                  package, contents, &shortfall);
        take_check(inquiry, evidence, check);
        return;
    }
    g_ptr_array_add(inquiry->packages, package_exact_version(package)
                                           ? g_steal_pointer(&package)
                                           : package_copy(pinned->package));
    g_ptr_array_add(inquiry->evidences, evidence);
}

gboolean gate_asks_osv(const Gate *gate)
{
    return !gate->request->facts.lock_only;
}

/* An allowance holds a release to its bytes. A Python lock has a hash for each of many files. */
static void note_digest(const Gate *gate, const Use *use, const Target *target)
{
    const PinnedPackage *pinned = target->package;
    gboolean is_installed = pinned->package->ecosystem == PACKAGE_NPM && pinned->integrity &&
                            g_str_has_prefix(pinned->integrity, "sha512-") &&
                            !strchr(pinned->integrity, ' ');
    const char *digest = pinned->release.digest ? pinned->release.digest
                         : is_installed         ? pinned->integrity
                                                : NULL;
    if (!digest)
        return;
    Evidence *evidence = facts_to_amend(gate->facts, target->text, target_kind(use, target));
    g_autoptr(Package) package = package_from_purl(target->text);
    if (pinned->package->ecosystem != PACKAGE_IMAGE) {
        seen_releases_add_package(evidence->releases, package, digest);
        return;
    }
    package_free(evidence->package);
    evidence->package = package_with_version(pinned->package, digest);
    evidence->is_just_resolved = !use->release_is_lost;
}

static void learn_of(Inquiry *inquiry, const Use *use, const Target *target)
{
    const Gate *gate = inquiry->gate;
    const PinnedPackage *pinned = target->package;
    note_digest(gate, use, target);
    gboolean asks = gate_asks_osv(gate) && !use->is_ordinary &&
                    !facts_about(gate->facts, target->text, target_kind(use, target))
                         ->evidence->advisories_are_known;
    if (!asks && !pinned->is_missing && !pinned->is_yanked)
        return;
    Evidence *evidence = facts_to_amend(gate->facts, target->text, target_kind(use, target));
    evidence->is_yanked |= pinned->is_yanked;
    if (pinned->is_missing)
        evidence->standing = STANDING_MISSING;
    if (asks && g_hash_table_add(inquiry->asked, evidence))
        ask_about(inquiry, target, evidence);
}

char *gate_learn_of_releases(const Gate *gate, const GPtrArray *uses)
{
    g_autoptr(GHashTable) asked = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) packages = packages_new(), evidences = g_ptr_array_new();
    Inquiry inquiry = {gate, asked, packages, evidences};
    for (guint i = 0; i < uses->len; i++) {
        const Use *use = uses->pdata[i];
        for (guint j = 0; j < use->targets->len; j++) {
            const Target *target = use->targets->pdata[j];
            if (target->package && target->role != TARGET_NAMESAKE)
                learn_of(&inquiry, use, target);
        }
    }
    g_autoptr(GPtrArray) checks =
        packages->len > 0 ? advisories_check(releases_reader(gate->releases), packages) : NULL;
    for (guint i = 0; checks && i < checks->len; i++)
        take_check(&inquiry, evidences->pdata[i], checks->pdata[i]);
    /* Machines that have a registry need not have a way to OSV. The report counts what they miss.
     */
    if (facts_source(gate->facts) != FACTS_FROM_LOCK)
        g_clear_pointer(&inquiry.failure, g_free);
    return inquiry.failure;
}
