#include "view/releases/listed_releases.h"

#include "formats/server_json.h"
#include "rules/releases/entry_packages.h"
#include "rules/releases/release_axis.h"
#include "rules/releases/standing.h"

static Ruling *release_ruling(const Policy *policy, const Entry *entry, json_t *document,
                              const Package *package, Instant now)
{
    g_autoptr(GPtrArray) advisories = advisories_new();
    PackageKnowledge knowledge = {package, advisories};
    package_knowledge_take(&knowledge, entry);
    g_autoptr(json_t) narrowed = json_copy(document);
    member_set(narrowed, "release", release_standing(&knowledge, entry));
    g_autoptr(Evidence) evidence = evidence_read(narrowed);
    return policy_rule(policy, &(PolicySubject){evidence}, now);
}

Ruling *listed_releases_ruling(const Policy *policy, const Entry *entry, json_t *document,
                               const json_t *server, Instant now)
{
    if (entry_releases(entry)->len == 0 && !entry->signals[SIGNAL_ADVISORIES].value)
        return NULL;
    g_autoptr(GPtrArray) listed = server_packages(server),
                         releases = entry_releases_among(entry, listed);
    /* A server that is rated at its endpoint is held back only by what is known against a release.
     */
    PolicyVerdict least = entry_claim(entry, "endpoint") ? POLICY_DENY : POLICY_ALLOW;
    Ruling *gravest = NULL;
    for (guint i = 0; i < releases->len; i++) {
        g_autoptr(Ruling) ruling = release_ruling(policy, entry, document, releases->pdata[i], now);
        if (ruling->verdict >= least && (!gravest || ruling->verdict > gravest->verdict)) {
            g_clear_pointer(&gravest, ruling_free);
            gravest = g_steal_pointer(&ruling);
        }
    }
    return gravest;
}
