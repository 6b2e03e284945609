/* One check for each subject of the policy. A requirement replaces the default on its subject. */
#include "rules/policy/checks.h"

#include "base/message.h"
#include "base/text.h"
#include "rules/trust.h"

static const Why finding_reasons[SEVERITY_COUNT] = {WHY_FINDING_LOW, WHY_FINDING_MEDIUM,
                                                    WHY_FINDING_HIGH, WHY_FINDING_CRITICAL};
static const Why advisory_reasons[SEVERITY_COUNT] = {WHY_ADVISORY_LOW, WHY_ADVISORY_MEDIUM,
                                                     WHY_ADVISORY_HIGH, WHY_ADVISORY_CRITICAL};

static Demand demand_for(const Judging *judging, DemandId id)
{
    return policy_demand(judging->policy, judging->kind, id);
}

static gboolean has_entry(const Judging *judging)
{
    return judging->evidence->presence == PRESENCE_PUBLIC;
}

static void note(const Judging *judging, Why why, Basis basis)
{
    judging_note(judging, why, basis, NULL, NULL);
}

static Basis when_missed(Demand demand)
{
    return demand.is_set ? BASIS_UNMET : BASIS_DEFAULT;
}

static Basis when_unknown(Demand demand)
{
    return demand.is_set ? BASIS_UNCHECKED : BASIS_DEFAULT;
}

/* `level` is on the demand's scale, on which more is worse. */
static void weigh(const Judging *judging, DemandId id, int level, Why why, const char *about)
{
    Demand demand = demand_for(judging, id);
    if (!demand.is_set || level > demand.limit)
        judging_note(judging, why, when_missed(demand), about, NULL);
}

static void check_presence(const Judging *judging)
{
    if (has_entry(judging))
        return;
    gboolean is_needed =
        demand_for(judging, DEMAND_STATES).is_set || demand_for(judging, DEMAND_GRADE).is_set;
    note(judging,
         judging->evidence->presence == PRESENCE_DISOWNED ? WHY_PACKAGE_NOT_ITS_OWN : WHY_NO_ENTRY,
         is_needed ? BASIS_UNCHECKED : BASIS_DEFAULT);
}

static void note_unmet_state(const Judging *judging, State state)
{
    g_autoptr(json_t) name = json_string(state_name(state));
    judging_note(judging, WHY_STATE_NOT_ACCEPTED, BASIS_UNMET, NULL, name);
}

static void check_state(const Judging *judging)
{
    State state = judging->evidence->state;
    Demand demand = demand_for(judging, DEMAND_STATES);
    if (!has_entry(judging) || (demand.is_set && ((unsigned)demand.limit & (1U << state))))
        return;
    if (state == STATE_WARNING || state == STATE_LEGACY)
        note(judging, state == STATE_WARNING ? WHY_STATE_WARNING : WHY_STATE_LEGACY,
             when_missed(demand));
    else if (demand.is_set)
        note_unmet_state(judging, state);
}

static void weigh_tier(const Judging *judging, TierRisk risk)
{
    static const Why reasons[] = {[RISK_CAUTION] = WHY_TIER_CAUTION,
                                  [RISK_RISKY] = WHY_TIER_RISKY,
                                  [RISK_DANGEROUS] = WHY_TIER_DANGEROUS};
    Demand demand = demand_for(judging, DEMAND_TIER);
    if (risk == RISK_NOT_SCANNED) {
        if (!demand.is_set || demand.limit < RISK_NOT_SCANNED)
            note(judging, WHY_TIER_NOT_SCANNED, when_unknown(demand));
    } else if (risk > RISK_CLEAR) {
        weigh(judging, DEMAND_TIER, (int)risk, reasons[risk], NULL);
    }
}

static void check_tier(const Judging *judging)
{
    TierRisk seen = judging->subject->tier, listed = judging->evidence->tier;
    gboolean is_expected = text_equal(judging->kind, KIND_MCP) &&
                           (has_entry(judging) || demand_for(judging, DEMAND_TIER).is_set);
    weigh_tier(judging, seen);
    /* Whoever has read the list knows more than a registry that could not. */
    if (seen == RISK_NONE || listed != RISK_NOT_SCANNED)
        weigh_tier(judging, listed);
    if (seen == RISK_NONE && listed == RISK_NONE && is_expected)
        weigh_tier(judging, RISK_NOT_SCANNED);
    if (seen == RISK_NONE && judging->evidence->tool_list_is_old)
        note(judging, WHY_TOOL_LIST_OLD, when_unknown(demand_for(judging, DEMAND_TIER)));
}

static void weigh_finding(const Judging *judging, Severity severity, const char *rule)
{
    weigh(judging, DEMAND_FINDING, (int)severity, finding_reasons[severity], rule);
}

static void check_findings(const Judging *judging)
{
    const GPtrArray *local = judging->subject->findings;
    for (guint i = 0; local && i < local->len; i++) {
        const Finding *finding = local->pdata[i];
        if (!finding->waiver)
            weigh_finding(judging, finding->severity, finding->rule);
    }
    for (guint i = 0; i < judging->evidence->findings->len; i++) {
        const Concern *finding = &g_array_index(judging->evidence->findings, Concern, i);
        if (finding->is_rated)
            weigh_finding(judging, finding->severity, finding->name);
    }
}

static void check_scan_coverage(const Judging *judging)
{
    const PolicySubject *subject = judging->subject;
    Demand demand = demand_for(judging, DEMAND_FINDING);
    gboolean is_scanned =
        (subject->findings && !subject->is_partly_scanned) || judging->evidence->is_scanned;
    gboolean is_expected = text_equal(judging->kind, KIND_SKILL)
                               ? has_entry(judging) || demand.is_set
                               : text_equal(judging->kind, KIND_MCP) && demand.is_set;
    if (subject->scan_is_incomplete || (is_expected && !is_scanned))
        note(judging, WHY_SCAN_INCOMPLETE, when_unknown(demand));
}

/* No limit on severity accepts malware. */
static void check_malware_and_dependencies(const Judging *judging)
{
    const GArray *advisories = judging->evidence->advisories;
    for (guint i = 0; i < advisories->len; i++) {
        const Concern *advisory = &g_array_index(advisories, Concern, i);
        if (advisory->is_malware)
            judging_note(judging, advisory->is_in_dependency ? WHY_DEPENDENCY_MALWARE : WHY_MALWARE,
                         BASIS_DEFAULT, advisory->name, NULL);
        else if (advisory->is_in_dependency)
            weigh(judging, DEMAND_DEPENDENCY_ADVISORY,
                  advisory->is_rated ? (int)advisory->severity : SEVERITY_HIGH,
                  WHY_DEPENDENCY_ADVISORY, advisory->name);
    }
}

static void check_release(const Judging *judging)
{
    const Evidence *evidence = judging->evidence;
    if (evidence->standing == STANDING_MISSING)
        note(judging, WHY_VERSION_MISSING, BASIS_DEFAULT);
    if (evidence->standing == STANDING_UNCHECKED)
        note(judging, WHY_VERSION_UNCHECKED, BASIS_DEFAULT);
    if (evidence->is_yanked)
        note(judging, WHY_VERSION_YANKED, BASIS_DEFAULT);
}

static void check_advisories(const Judging *judging)
{
    const Evidence *evidence = judging->evidence;
    Demand demand = demand_for(judging, DEMAND_ADVISORY);
    for (guint i = 0; i < evidence->advisories->len; i++) {
        const Concern *advisory = &g_array_index(evidence->advisories, Concern, i);
        if (advisory->is_in_dependency)
            continue;
        if (advisory->is_rated)
            weigh(judging, DEMAND_ADVISORY, (int)advisory->severity,
                  advisory_reasons[advisory->severity], advisory->name);
        else if (!demand.is_set || demand.limit < SEVERITY_CRITICAL)
            judging_note(judging, WHY_ADVISORY_UNRATED, when_unknown(demand), advisory->name, NULL);
    }
    gboolean has_package = judging->subject->is_package || evidence->has_package;
    if (demand.is_set && has_package && !evidence->advisories_are_known)
        note(judging, WHY_ADVISORIES_UNKNOWN, BASIS_UNCHECKED);
}

static void check_verification(const Judging *judging)
{
    static const Why reasons[] = {[VERIFICATION_LISTED] = WHY_NOT_VERIFIED,
                                  [VERIFICATION_FAILED] = WHY_VERIFICATION_FAILED,
                                  [VERIFICATION_DEAD] = WHY_VERIFICATION_DEAD};
    VerificationStatus status = judging->evidence->verification;
    Demand demand = demand_for(judging, DEMAND_VERIFICATION);
    if (!judging->evidence->has_battery_run) {
        g_autoptr(json_t) detail = json_string(N_("none has been run"));
        if (demand.is_set && demand.limit == VERIFICATION_VERIFIED)
            judging_note(judging, WHY_NOT_VERIFIED, BASIS_UNCHECKED, NULL, detail);
    } else if (status != VERIFICATION_VERIFIED) {
        weigh(judging, DEMAND_VERIFICATION, (int)status, reasons[status], NULL);
    }
}

static void check_trust(const Judging *judging)
{
    const Evidence *evidence = judging->evidence;
    Demand demand = demand_for(judging, DEMAND_TRUST);
    double least = demand.is_set ? demand.limit : POLICY_REVIEW_BELOW_TRUST;
    if (evidence->trust >= least || (!evidence->is_scored && !demand.is_set))
        return;
    if (!evidence->is_scored || !evidence->has_signals) {
        note(judging, WHY_TRUST_UNKNOWN, when_unknown(demand));
        return;
    }
    g_autoptr(json_t) detail = message_new(
        N_("[below] %s, below %s"), text_tenths(evidence->trust).text, text_tenths(least).text);
    judging_note(judging, WHY_TRUST_LOW, when_missed(demand), NULL, detail);
}

static void check_grade(const Judging *judging)
{
    Demand demand = demand_for(judging, DEMAND_GRADE);
    int place = judging->evidence->grade;
    if (!demand.is_set || !has_entry(judging) || place <= demand.limit)
        return;
    g_autoptr(json_t) detail = message_new(N_("[below] %s, below %s"), grades[place].letter,
                                           grades[(int)demand.limit].letter);
    judging_note(judging, WHY_GRADE_LOW, BASIS_UNMET, NULL, detail);
}

/* The next age that duration_in_words() may put differently. */
static gint64 duration_next_wording(gint64 age)
{
    gint64 unit = age < 2 * DAY_SECONDS ? MINUTE_SECONDS : DAY_SECONDS;
    return (age / unit + 1) * unit;
}

static void check_age(const Judging *judging)
{
    Demand demand = demand_for(judging, DEMAND_AGE);
    gint64 most = demand.is_set ? (gint64)demand.limit : POLICY_REVIEW_AFTER_DAYS * DAY_SECONDS;
    const PolicySubject *subject = judging->subject;
    Instant observed_at = judging->ruling->observed_at;
    if (observed_at == INSTANT_UNKNOWN) {
        if (has_entry(judging) ||
            (demand.is_set && (!subject->findings || subject->is_partly_scanned)))
            note(judging, WHY_NO_EVIDENCE, when_unknown(demand));
        return;
    }
    gint64 age = judging->now - observed_at;
    Instant changes_at = observed_at + (age > most ? duration_next_wording(age) : most + 1);
    judging->ruling->holds_until = MIN(judging->ruling->holds_until, changes_at);
    if (age > most) {
        g_autoptr(json_t) detail = message_new(N_("[too_old] %p, against at most %p"),
                                               message_duration(age), message_duration(most));
        judging_note(judging, WHY_EVIDENCE_STALE, when_missed(demand), NULL, detail);
    }
}

void judging_run_checks(const Judging *judging)
{
    const Evidence *evidence = judging->evidence;
    if (judging->subject->is_unlisted) {
        check_findings(judging);
        check_scan_coverage(judging);
        return;
    }
    if (evidence->presence > PRESENCE_PUBLIC) {
        note(judging,
             evidence->presence == PRESENCE_DELISTED ? WHY_DELISTED : WHY_DENIED_WHILE_HIDDEN,
             BASIS_DEFAULT);
        /* Its evidence is not public, but a waiver must not hide what the caller saw itself. */
        check_findings(judging);
        weigh_tier(judging, judging->subject->tier);
        return;
    }
    check_presence(judging);
    check_tier(judging);
    check_findings(judging);
    check_scan_coverage(judging);
    check_malware_and_dependencies(judging);
    check_advisories(judging);
    check_release(judging);
    check_verification(judging);
    if (evidence->is_flatline)
        note(judging, WHY_REVIEW_FLATLINE, BASIS_DEFAULT);
    check_state(judging);
    if (evidence->is_lookalike)
        note(judging, WHY_LOOKALIKE, BASIS_DEFAULT);
    check_trust(judging);
    check_grade(judging);
    check_age(judging);
}
