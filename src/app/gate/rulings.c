#include "app/gate/rulings.h"

#include "app/company/user_source.h"
#include "rules/company/apply.h"
#include "rules/gate/two_policies.h"

#include <string.h>

const char *target_kind(const Use *use, const Target *target)
{
    return target->role == TARGET_OWN && use->kind != ITEM_PACKAGE ? item_kinds[use->kind].listed_as
                                                                   : NULL;
}

static gboolean is_decided(const Gate *gate, const Evidence *evidence)
{
    return evidence_is_decided(facts_decisions(gate->facts), evidence);
}

/* The package as it is launched, or NULL when a registry has resolved the target. The caller frees.
 */
static Package *unresolved_package(const Target *target)
{
    const PinnedPackage *pinned = target->package;
    if (target->is_resolved || !pinned || !pinned->is_launched ||
        pinned->package->ecosystem == PACKAGE_IMAGE || package_is_fetched_directly(pinned->package))
        return NULL;
    Package *package =
        package_with_version(pinned->package, pinned->release.version ? pinned->release.version
                                                                      : pinned->package->version);
    if (target->role == TARGET_NAMESAKE)
        g_clear_pointer(&package->registry, g_free);
    return package;
}

Package *target_private_package(const Gate *gate, const Use *use, const Target *target)
{
    g_autoptr(Package) package =
        target->role == TARGET_NAMESAKE ? NULL : unresolved_package(target);
    gboolean may_be_public = FALSE;
    g_autoptr(Package) placed =
        package ? package_from_user_source(gate->app, package, &may_be_public) : NULL;
    if (!placed || !may_be_public)
        return g_steal_pointer(&placed);
    g_autofree char *asked = package_purl_as_asked(placed);
    const Evidence *evidence = facts_about(gate->facts, asked, target_kind(use, target))->evidence;
    return evidence->presence >= PRESENCE_PUBLIC || is_decided(gate, evidence)
               ? g_steal_pointer(&placed)
               : NULL;
}

/* An inventory resolves no release, so its targets lack the launch's range. */
static const Fact *fact_of(const Gate *gate, const Use *use, const Target *target)
{
    g_autoptr(Package) package = target_private_package(gate, use, target);
    if (!package && gate->request->only_lists)
        package = unresolved_package(target);
    g_autofree char *asked = package ? package_purl_as_asked(package) : NULL;
    return facts_about(gate->facts, asked ? asked : target->text, target_kind(use, target));
}

static gboolean has_malware(const Evidence *evidence)
{
    for (guint i = 0; i < evidence->advisories->len; i++)
        if (g_array_index(evidence->advisories, Concern, i).is_malware)
            return TRUE;
    return FALSE;
}

gboolean use_is_known(const Gate *gate, const Use *use)
{
    for (guint i = 0; i < use->targets->len; i++) {
        const Target *target = use->targets->pdata[i];
        const Evidence *evidence = fact_of(gate, use, target)->evidence;
        Presence presence = evidence->presence;
        if (is_decided(gate, evidence) || presence > PRESENCE_PUBLIC || has_malware(evidence) ||
            (presence == PRESENCE_PUBLIC && target->role != TARGET_RELATED))
            return TRUE;
    }
    return FALSE;
}

gboolean use_lacks_advisories(const Gate *gate, const Use *use)
{
    for (guint i = 0; i < use->targets->len; i++) {
        const Target *target = use->targets->pdata[i];
        if (target->package && target->role != TARGET_NAMESAKE &&
            !fact_of(gate, use, target)->evidence->advisories_are_known)
            return TRUE;
    }
    return FALSE;
}

const Fact *use_fact(const Gate *gate, const Use *use)
{
    const Target *target = use_own_target(use);
    return target ? fact_of(gate, use, target) : NULL;
}

/* A project names its own servers, so the operator's waivers go only by what they are. */
static GArray *reasons_on(const Gate *gate, const Use *use, const Target *target,
                          const Policy *operators, PolicySubject subject)
{
    /* A skill's name is its own to choose, so a waiver names its folder. */
    const char *name = use->kind == ITEM_SKILL ? path_name(use->key) : use->name;
    const char *const own_names[] = {use->key,
                                     name,
                                     use->kind == ITEM_SKILL ? use->key : use->file,
                                     target ? target->name : NULL,
                                     target ? target->text : NULL,
                                     NULL};
    subject.names = own_names;
    return reasons_under_both(gate->policy, operators, &subject, own_names + 3, app_now(gate->app));
}

static GArray *own_reasons(const Gate *gate, const Use *use)
{
    const Fact *fact = use_fact(gate, use);
    gboolean has_entry = fact && fact->evidence->presence >= PRESENCE_PUBLIC;
    PolicySubject subject = {
        .evidence = fact ? fact->evidence : NULL,
        .kind = use->kind == ITEM_PACKAGE && has_entry ? NULL : item_kinds[use->kind].listed_as,
        .is_package =
            use->pin->packages->len > 0 && !use->url && (use->kind == ITEM_PACKAGE || fact),
        .is_unlisted = !item_kinds[use->kind].listed_as,
        .findings = use->findings,
        .scan_is_incomplete = use->scan_is_incomplete,
        .is_partly_scanned =
            use->kind == ITEM_SERVER && use->tier == RISK_NONE && (use->runs_unseen || use->url),
        .tier = use->server && use->unread && use->tier == RISK_NONE ? RISK_NOT_SCANNED : use->tier,
        .digest = use->server || use->kind == ITEM_SKILL ? use->pin->digest : NULL,
    };
    return reasons_on(gate, use, use_own_target(use),
                      fact ? fact->operators : facts_policy(gate->facts), subject);
}

/* These hold of a release whether or not a registry lists its package. */
static gboolean is_about_release(Why why)
{
    static const Why all[] = {
        WHY_MALWARE,         WHY_DEPENDENCY_MALWARE, WHY_DEPENDENCY_ADVISORY, WHY_ADVISORY_CRITICAL,
        WHY_ADVISORY_HIGH,   WHY_ADVISORY_MEDIUM,    WHY_ADVISORY_LOW,        WHY_ADVISORY_UNRATED,
        WHY_VERSION_MISSING, WHY_VERSION_YANKED};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (why == all[i])
            return TRUE;
    return FALSE;
}

GArray *target_reasons(const Gate *gate, const Use *use, const Target *target)
{
    if (target == use_own_target(use))
        return own_reasons(gate, use);
    const Fact *fact = fact_of(gate, use, target);
    gboolean is_part = target->role == TARGET_PART;
    GArray *reasons = reasons_on(gate, use, target, fact->operators,
                                 (PolicySubject){fact->evidence, .is_package = is_part});
    /* Only what a server itself runs must be allowed, and of the unlisted only decisions tell. */
    for (guint i = reasons->len; i-- > 0;) {
        const Reason *reason = &g_array_index(reasons, Reason, i);
        if (reason->why == WHY_NOT_ALLOWED
                ? !is_part || use->kind != ITEM_SERVER
                : fact->evidence->presence < PRESENCE_PUBLIC && !reason->decision &&
                      !is_about_release(reason->why))
            g_array_remove_index(reasons, i);
    }
    return reasons;
}

static void add_own_reasons(const Gate *gate, const Use *use, GArray *reasons)
{
    g_autoptr(GArray) own = own_reasons(gate, use);
    gboolean was_asked =
        facts_source(gate->facts) != FACTS_FROM_LOCK && !facts_failure(gate->facts);
    for (guint i = 0; i < own->len; i++) {
        const Reason *reason = &g_array_index(own, Reason, i);
        if (was_asked || reason->why != WHY_NO_ENTRY || reason->is_undecided)
            reasons_add_copy(reasons, reason);
    }
}

static void add_about_target(GArray *reasons, const Reason *model, const Target *target)
{
    Reason *reason = reasons_add_copy(reasons, model);
    g_autofree char *bare = reason->message;
    reason->message = g_strconcat(target->name, ": ", bare, NULL);
    reason->target = g_strdup(target->name);
}

static gboolean is_allowed_in_its_own_right(const Gate *gate, const Use *use)
{
    g_autoptr(GArray) own = own_reasons(gate, use);
    for (guint i = 0; use->pin->packages->len <= 1 && !use->url && i < own->len; i++)
        if (g_array_index(own, Reason, i).why == WHY_ALLOWED)
            return TRUE;
    return FALSE;
}

/* A project cannot get round the company's denial by naming another source. */
static void add_namesake_denial(GArray *reasons, const GArray *found, const Target *target)
{
    Reason denial = {WHY_NAMESAKE_DENIED, POLICY_REVIEW,
                     .message = (char *)why_definitions[WHY_NAMESAKE_DENIED].meaning};
    for (guint i = 0; i < found->len; i++) {
        const Reason *reason = &g_array_index(found, Reason, i);
        denial.is_operators |=
            reason->verdict == POLICY_DENY && (reason->is_operators || reason->decision);
    }
    denial.verdict = denial.is_operators ? POLICY_DENY : POLICY_REVIEW;
    add_about_target(reasons, &denial, target);
}

static void add_target_reasons(const Gate *gate, const Use *use, const Target *target,
                               GArray *reasons)
{
    g_autoptr(GArray) found = target_reasons(gate, use, target);
    if (target->role == TARGET_NAMESAKE && reasons_verdict(found) == POLICY_DENY &&
        !is_allowed_in_its_own_right(gate, use))
        add_namesake_denial(reasons, found, target);
    for (guint i = 0; target->role != TARGET_NAMESAKE && i < found->len; i++) {
        const Reason *reason = &g_array_index(found, Reason, i);
        if (target->role == TARGET_PART || reason->verdict == POLICY_DENY ||
            (reason->why == WHY_ALLOWED && use->kind == ITEM_PLUGIN))
            add_about_target(reasons, reason, target);
    }
}

void use_add_rulings(const Gate *gate, const Use *use, GArray *reasons)
{
    add_own_reasons(gate, use, reasons);
    for (guint i = 0; i < use->targets->len; i++) {
        const Target *target = use->targets->pdata[i];
        if (target != use_own_target(use))
            add_target_reasons(gate, use, target, reasons);
        g_autoptr(Package) private = target_private_package(gate, use, target);
        if (private)
            add_target_reasons(
                gate, use, &(Target){TARGET_NAMESAKE, target->text, target->name, target->package},
                reasons);
    }
}
