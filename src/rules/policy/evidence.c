#include "rules/policy/evidence.h"

#include "base/text.h"
#include "rules/company/naming.h"
#include "rules/company/seen_releases.h"
#include "rules/submissions/domain.h"
#include "rules/trust.h"

#include <string.h>

/* The state of what stands for an ENTRY. */
static const char *const withheld_states[] = {[PRESENCE_NONE] = "unlisted",
                                              [PRESENCE_DISOWNED] = "disowned",
                                              [PRESENCE_PUBLIC] = "",
                                              [PRESENCE_DELISTED] = "delisted",
                                              [PRESENCE_HIDDEN_DENIED] = "denied"};

enum {
    MAX_NAME_BYTES = 64
};

static void concern_clear(gpointer data)
{
    g_free(((Concern *)data)->name);
}

static GArray *concerns_new(void)
{
    GArray *concerns = g_array_new(FALSE, FALSE, sizeof(Concern));
    g_array_set_clear_func(concerns, concern_clear);
    return concerns;
}

Evidence *evidence_new(Presence presence)
{
    Evidence *evidence = g_new(Evidence, 1);
    *evidence = (Evidence){
        .presence = presence,
        .state = STATE_LISTED,
        .observed_at = INSTANT_UNKNOWN,
        .verification = VERIFICATION_LISTED,
        .tier = RISK_NONE,
        .asked = namings_new(),
        .names = namings_new(),
        .findings = concerns_new(),
        .advisories = concerns_new(),
        .releases = seen_releases_new(),
    };
    return evidence;
}

void evidence_free(Evidence *evidence)
{
    if (!evidence)
        return;
    g_free(evidence->id);
    g_free(evidence->kind);
    g_free(evidence->sure_name);
    g_free(evidence->tools_digest);
    package_free(evidence->package);
    g_array_unref(evidence->asked);
    g_array_unref(evidence->names);
    g_array_unref(evidence->findings);
    g_array_unref(evidence->advisories);
    g_array_unref(evidence->releases);
    g_free(evidence);
}

json_t *evidence_withheld_entry(Presence presence)
{
    return json_pack("{s:{s:s}}", "lifecycle", "state", withheld_states[presence]);
}

/* A name comes from outside, and reasons are read by models. */
static gboolean is_plain_name(const char *name)
{
    return !text_is_empty(name) && strlen(name) <= MAX_NAME_BYTES &&
           !name[strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._:-")];
}

static void add_concern(GArray *concerns, const json_t *item, const char *name)
{
    Concern concern = {.name = is_plain_name(name) ? g_strdup(name) : NULL};
    concern.is_malware =
        member_is_true(item, "malware") || (name && g_str_has_prefix(name, "MAL-"));
    concern.is_in_dependency = member_text(item, "dependency") != NULL;
    const char *severity = member_text(item, "severity");
    concern.is_rated = severity && severity_parse(severity, &concern.severity);
    g_array_append_val(concerns, concern);
}

static void add_concerns(GArray *concerns, const json_t *items, const char *naming_member)
{
    json_t *item;
    size_t i;
    json_array_foreach(items, i, item)
        add_concern(concerns, item, member_text(item, naming_member));
}

static void read_scans(Evidence *evidence, const json_t *scan, const json_t *inspected)
{
    const json_t *listed = member_get(scan, "findings");
    size_t count = json_array_size(listed);
    add_concerns(evidence->findings, listed, "rule");
    /* ENTRY lists only the gravest, so the others may be as grave as the last of them. */
    if (count > 0 && member_number(scan, "finding_count", 0) > (double)count)
        add_concern(evidence->findings, json_array_get(listed, count - 1), NULL);
    add_concerns(evidence->findings, member_get(inspected, "poisoning"), "rule");

    evidence->tier = tier_risk_parse(member_text(inspected, "tier"));
    evidence->tool_list_is_old = member_is_true(inspected, "listing_is_old");
    evidence->tools_digest = g_strdup(member_text(inspected, "digest"));
    evidence->tools_are_from_source = text_equal(member_text(inspected, "listed_from"), "package");
    evidence->is_scanned = member_is_true(scan, "complete") ||
                           (evidence->tier != RISK_NONE && evidence->tier != RISK_NOT_SCANNED);
}

static void read_trust(Evidence *evidence, const json_t *trust)
{
    evidence->is_scored = member_get(trust, "score") != NULL;
    evidence->trust = member_number(trust, "score", 0);
    while (grades[evidence->grade + 1].letter &&
           !text_equal(grades[evidence->grade].letter, member_text(trust, "grade")))
        evidence->grade++;
}

static void read_verification(Evidence *evidence, const json_t *verification)
{
    int status = text_position(member_text(verification, "status"), verification_status_names,
                               VERIFICATION_STATUS_COUNT);
    if (status < 0)
        return;
    evidence->verification = (VerificationStatus)status;
    evidence->has_battery_run =
        status != VERIFICATION_LISTED || member_get(verification, "last_run");
}

/* A run that could not be made, or an inspection that read no list, is no evidence. */
static Instant newest_evidence(const json_t *entry)
{
    static const char *const answers[] = {"pass", "partial", "fail"};
    const json_t *run = member_get(member_get(entry, "verification"), "last_run");
    const char *outcome = member_text(run, "outcome");
    gboolean has_answer = outcome && text_position(outcome, answers, G_N_ELEMENTS(answers)) >= 0;
    const Instant times[] = {
        member_instant(entry, "observed_at"),
        member_instant(has_answer ? run : NULL, "finished_at"),
        member_instant(member_get(entry, "verification"), "passed_at"),
        member_instant(member_get(entry, "register"), "listed_at"),
        member_instant(member_get(member_get(entry, "heat"), "scan"), "scanned_at"),
        member_instant(member_get(entry, "review"), "reviewed_at"),
    };
    Instant newest = INSTANT_UNKNOWN;
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        newest = MAX(newest, times[i]);
    return newest;
}

void evidence_add_advisories(Evidence *evidence, const GPtrArray *advisories)
{
    g_autoptr(json_t) items = advisories_json(advisories);
    add_concerns(evidence->advisories, items, "id");
}

/* What was read from one release says nothing of another, but what a server showed at its endpoint
 * still counts against it. */
static void read_reading(Evidence *evidence, const json_t *reading, const json_t *inspected)
{
    TierRisk tier = tier_risk_parse(member_text(reading, "tier"));
    gboolean is_of_source = text_equal(member_text(inspected, "listed_from"), "package");
    if (is_of_source)
        g_array_set_size(evidence->findings, 0);
    if (is_of_source || (tier != RISK_NONE && evidence->tier != RISK_DANGEROUS)) {
        evidence->tier = tier;
        evidence->tool_list_is_old = FALSE;
        evidence->is_scanned = tier != RISK_NONE && tier != RISK_NOT_SCANNED;
        g_free(evidence->tools_digest);
        evidence->tools_digest = g_strdup(member_text(reading, "tools_digest"));
        evidence->tools_are_from_source = TRUE;
    }
    add_concerns(evidence->findings, member_get(reading, "rules"), "rule");
    evidence->is_yanked = text_equal(member_text(reading, "withdrawal"), "yanked");
}

static void read_digest(Evidence *evidence, const json_t *release)
{
    const char *purl = member_text(release, "package");
    g_autoptr(Package) package = purl ? package_from_purl(purl) : NULL;
    g_autofree char *key = package ? package_key(package) : NULL;
    seen_releases_add(evidence->releases, key, member_text(release, "version"),
                      member_text(release, "digest"));
}

/* By its name alone, a server answers for its newest releases and what they depend on. */
static void read_newest_releases(Evidence *evidence, const json_t *releases,
                                 const json_t *inspected)
{
    gboolean is_of_source = text_equal(member_text(inspected, "listed_from"), "package"),
             has_any = FALSE;
    size_t i;
    const json_t *release;
    json_array_foreach(releases, i, release) {
        read_digest(evidence, release);
        if (!member_is_true(release, "is_newest"))
            continue;
        has_any |= member_text(release, "version") != NULL;
        add_concerns(evidence->advisories, member_get(release, "advisories"), "id");
        if (is_of_source)
            add_concerns(evidence->findings, member_get(release, "rules"), "rule");
    }
    if (is_of_source && releases && !has_any)
        evidence->standing = STANDING_MISSING;
}

/* See rules/releases/standing.h. */
static Evidence *with_release(Evidence *evidence, const json_t *entry)
{
    static const char *const standings[] = {[STANDING_BY_NAME] = "",
                                            [STANDING_CHECKED] = "checked",
                                            [STANDING_UNCHECKED] = "unchecked",
                                            [STANDING_MISSING] = "missing"};
    const json_t *release = member_get(entry, "release");
    int standing =
        text_position(member_text(release, "standing"), standings, G_N_ELEMENTS(standings));
    evidence->package =
        member_text(release, "purl") ? package_from_purl(member_text(release, "purl")) : NULL;
    if (standing > STANDING_BY_NAME) {
        evidence->standing = (ReleaseStanding)standing;
        evidence->advisories_are_known = FALSE;
        g_array_set_size(evidence->advisories, 0);
        read_reading(evidence, member_get(release, "reading"), member_get(entry, "register"));
    }
    evidence->has_package |= release != NULL;
    evidence->advisories_are_known |= member_is_true(release, "advisories_are_known");
    add_concerns(evidence->advisories, member_get(release, "advisories"), "id");
    return evidence;
}

const char *evidence_sure_name(const json_t *entry)
{
    const char *admitted = member_text(member_get(entry, "lifecycle"), "admitted");
    gboolean is_from_roster = text_equal(admitted, admission_name(ADMITTED_BY_IMPORT)) &&
                              !member_get(entry, "identity") && !member_get(entry, CLAIM_DOMAIN) &&
                              !text_equal(member_text(entry, "kind"), KIND_SKILL);
    return member_text(entry, is_from_roster ? "name" : "registry_name");
}

Evidence *evidence_read(const json_t *entry)
{
    const char *state = member_text(member_get(entry, "lifecycle"), "state");
    if (!entry)
        return evidence_new(PRESENCE_NONE);
    int withheld = text_is_empty(state)
                       ? -1
                       : text_position(state, withheld_states, G_N_ELEMENTS(withheld_states));
    if (withheld >= 0)
        return with_release(evidence_new((Presence)withheld), entry);

    Evidence *evidence = evidence_new(PRESENCE_PUBLIC);
    if (!state || !state_parse(state, &evidence->state, NULL))
        evidence->state = STATE_LISTED;
    namings_add_entry(evidence->names, entry);
    evidence->id = g_strdup(member_text(entry, "id"));
    evidence->kind = g_strdup(member_text(entry, "kind"));
    evidence->sure_name = g_strdup(evidence_sure_name(entry));
    evidence->is_lookalike = member_get(entry, "lookalike") != NULL;
    evidence->is_flatline =
        text_equal(member_text(member_get(entry, "review"), "tier"), "FLATLINE");
    evidence->observed_at = newest_evidence(entry);
    evidence->has_signals = member_get(entry, "observed_at") != NULL;
    read_trust(evidence, member_get(entry, "trust"));
    read_verification(evidence, member_get(entry, "verification"));
    read_scans(evidence, member_get(member_get(entry, "heat"), "scan"),
               member_get(entry, "register"));

    const json_t *advisories = member_get(entry, "advisories");
    evidence->has_package = member_get(entry, "npm_package") || member_get(entry, "pypi_package");
    evidence->advisories_are_known = member_get(advisories, "count") != NULL;
    add_concerns(evidence->advisories, member_get(advisories, "items"), "id");
    read_newest_releases(evidence, member_get(entry, "releases"), member_get(entry, "register"));
    return with_release(evidence, entry);
}
