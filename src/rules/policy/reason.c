#include "rules/policy/reason.h"

#include "base/message.h"
#include "base/text.h"
#include "rules/company/decision.h"

static const char *const verdict_names[] = {"allow", "unknown", "review", "deny"};

const WhyDefinition why_definitions[WHY_COUNT] = {
    [WHY_BLOCKED] = {"blocked", POLICY_DENY, N_("It is blocked")},
    [WHY_VERSION_BLOCKED] = {"version_blocked", POLICY_REVIEW,
                             N_("What would run may be a blocked version")},
    [WHY_ALLOWED] = {"allowed", POLICY_ALLOW, N_("It is allowed")},
    [WHY_ALLOWANCE_OUTDATED] = {"allowance_outdated", POLICY_REVIEW,
                                N_("An allowance does not cover it as it is now")},
    [WHY_NOT_ALLOWED] = {"not_allowed", POLICY_ALLOW,
                         N_("Only what is allowed may be used, and no allowance covers it")},
    [WHY_NO_ENTRY] = {"no_entry", POLICY_UNKNOWN, N_("No public entry matches")},
    [WHY_PACKAGE_NOT_ITS_OWN] = {"package_not_its_own", POLICY_UNKNOWN,
                                 N_("An entry names this package, but it is not that entry's own")},
    [WHY_DELISTED] = {"delisted", POLICY_DENY, N_("It was delisted")},
    [WHY_DENIED_WHILE_HIDDEN] = {"denied_while_hidden", POLICY_DENY,
                                 N_("The registry denies it, and does not show its entry")},
    [WHY_TIER_DANGEROUS] = {"tier_dangerous", POLICY_DENY,
                            N_("Its tools or its code are rated dangerous")},
    [WHY_FINDING_CRITICAL] = {"finding_critical", POLICY_DENY,
                              N_("A scan made a critical finding")},
    [WHY_MALWARE] = {"malware", POLICY_DENY, N_("It is known to be malicious")},
    [WHY_DEPENDENCY_MALWARE] = {"dependency_malware", POLICY_DENY,
                                N_("One of its dependencies is known to be malicious")},
    [WHY_ADVISORY_CRITICAL] = {"advisory_critical", POLICY_DENY,
                               N_("A critical advisory affects it")},
    [WHY_VERIFICATION_FAILED] = {"verification_failed", POLICY_DENY, N_("It failed the battery")},
    [WHY_VERIFICATION_DEAD] = {"verification_dead", POLICY_DENY, N_("Its site no longer answers")},
    [WHY_REVIEW_FLATLINE] = {"review_flatline", POLICY_DENY,
                             N_("Its review is in the lowest tier")},
    [WHY_STATE_WARNING] = {"state_warning", POLICY_REVIEW, N_("Its listing carries a warning")},
    [WHY_STATE_LEGACY] = {"state_legacy", POLICY_REVIEW, N_("It is listed as legacy")},
    [WHY_TIER_RISKY] = {"tier_risky", POLICY_REVIEW, N_("Its tool list is rated risky")},
    [WHY_TIER_NOT_SCANNED] = {"tier_not_scanned", POLICY_REVIEW,
                              N_("No whole tool list has been read and scanned")},
    [WHY_TOOL_LIST_OLD] =
        {"tool_list_old", POLICY_REVIEW,
         N_("Its last inspection read no tool list, so its tier is an earlier one")},
    [WHY_FINDING_HIGH] = {"finding_high", POLICY_REVIEW, N_("A scan made a high finding")},
    [WHY_ADVISORY_HIGH] = {"advisory_high", POLICY_REVIEW, N_("A high advisory affects it")},
    [WHY_ADVISORY_UNRATED] = {"advisory_unrated", POLICY_REVIEW,
                              N_("An advisory of unknown severity affects it")},
    [WHY_VERSION_MISSING] = {"version_missing", POLICY_REVIEW,
                             N_("Its registry has no such release")},
    [WHY_VERSION_YANKED] = {"version_yanked", POLICY_REVIEW,
                            N_("Its publisher has withdrawn this release")},
    [WHY_VERSION_UNCHECKED] = {"version_unchecked", POLICY_UNKNOWN,
                               N_("This release has not been checked")},
    [WHY_SCAN_INCOMPLETE] = {"scan_incomplete", POLICY_REVIEW,
                             N_("It has not been scanned in full")},
    [WHY_LOOKALIKE] = {"lookalike", POLICY_REVIEW, N_("It resembles an earlier entry")},
    [WHY_TRUST_LOW] = {"trust_low", POLICY_REVIEW, N_("Its trust score is too low")},
    [WHY_TRUST_UNKNOWN] = {"trust_unknown", POLICY_REVIEW, N_("Its trust has not been measured")},
    [WHY_NO_EVIDENCE] = {"no_evidence", POLICY_REVIEW, N_("There is no evidence about it")},
    [WHY_EVIDENCE_STALE] = {"evidence_stale", POLICY_REVIEW, N_("Its newest evidence is too old")},
    [WHY_GRADE_LOW] = {"grade_low", POLICY_ALLOW, N_("Its evidence grade is too low")},
    [WHY_STATE_NOT_ACCEPTED] = {"state_not_accepted", POLICY_ALLOW,
                                N_("Its state is not one that the policy accepts")},
    [WHY_NOT_VERIFIED] = {"not_verified", POLICY_ALLOW, N_("It holds no pass of the battery")},
    [WHY_TIER_CAUTION] = {"tier_caution", POLICY_ALLOW, N_("Its tool list is rated caution")},
    [WHY_FINDING_MEDIUM] = {"finding_medium", POLICY_ALLOW, N_("A scan made a medium finding")},
    [WHY_FINDING_LOW] = {"finding_low", POLICY_ALLOW, N_("A scan made a low finding")},
    [WHY_ADVISORY_MEDIUM] = {"advisory_medium", POLICY_ALLOW, N_("A medium advisory affects it")},
    [WHY_ADVISORY_LOW] = {"advisory_low", POLICY_ALLOW, N_("A low advisory affects it")},
    [WHY_DEPENDENCY_ADVISORY] = {"dependency_advisory", POLICY_ALLOW,
                                 N_("An advisory affects one of its dependencies")},
    [WHY_ADVISORIES_UNKNOWN] = {"advisories_unknown", POLICY_ALLOW,
                                N_("Its packages have not been checked for advisories")},
    [WHY_WAIVER_EXPIRED] = {"waiver_expired", POLICY_ALLOW, N_("A waiver for it has expired")},
    [WHY_NOT_APPROVED] = {"not_approved", POLICY_REVIEW, "It is not in assay.lock"},
    [WHY_CHANGED] = {"changed", POLICY_REVIEW, "It has changed since it was approved"},
    [WHY_NOT_ACCEPTED] = {"not_accepted", POLICY_REVIEW,
                          "Nobody has accepted what speaks against it"},
    [WHY_NAMESAKE_DENIED] =
        {"namesake_denied", POLICY_REVIEW,
         "It comes from elsewhere, but the public package of its name is denied"},
    [WHY_UNCHECKED] = {"unchecked", POLICY_UNKNOWN, "It could not be checked"},
    [WHY_UNREADABLE] = {"unreadable", POLICY_UNKNOWN, "It could not be read"},
    [WHY_REGISTRY_UNAVAILABLE] = {"registry_unavailable", POLICY_UNKNOWN,
                                  "The registry could not be asked about it"},
    [WHY_VERSION_NOT_FIXED] =
        {"version_not_fixed", POLICY_ALLOW,
         "What it fetches has no exact version, so a new release can run before it is seen"},
};

const char *policy_verdict_name(PolicyVerdict verdict)
{
    return verdict_names[verdict];
}

gboolean policy_verdict_parse(const char *name, PolicyVerdict *verdict)
{
    int position = text_position(name, verdict_names, G_N_ELEMENTS(verdict_names));
    if (position >= 0)
        *verdict = (PolicyVerdict)position;
    return position >= 0;
}

static void reason_clear(gpointer data)
{
    Reason *reason = data;
    g_free(reason->about);
    g_free(reason->message);
    json_decref(reason->parts);
    g_free(reason->target);
}

GArray *reasons_new(void)
{
    GArray *reasons = g_array_new(FALSE, FALSE, sizeof(Reason));
    g_array_set_clear_func(reasons, reason_clear);
    return reasons;
}

Reason *reasons_add_copy(GArray *reasons, const Reason *reason)
{
    Reason copy = *reason;
    copy.about = g_strdup(reason->about);
    copy.target = g_strdup(reason->target);
    copy.message = g_strdup(reason->message);
    copy.parts = json_incref(reason->parts);
    g_array_append_val(reasons, copy);
    return &g_array_index(reasons, Reason, reasons->len - 1);
}

Reason *reasons_add(GArray *reasons, Why why, PolicyVerdict verdict, const char *message)
{
    Reason *reason = reasons_add_copy(reasons, &(Reason){why, verdict});
    reason->message = g_strdup(message ? message : why_definitions[why].meaning);
    return reason;
}

Reason *reasons_add_detailed(GArray *reasons, Why why, PolicyVerdict verdict, json_t *detail)
{
    gboolean has_values = json_is_object(detail);
    g_autoptr(json_t) message =
        detail ? message_new(N_("[detailed] %s: %p"), why_definitions[why].meaning, detail) : NULL;
    Reason *reason = reasons_add(reasons, why, verdict, message_text(message));
    reason->parts = has_values ? message_parts(message) : NULL;
    return reason;
}

static int compare_gravity(const void *a, const void *b)
{
    return (int)((const Reason *)b)->verdict - (int)((const Reason *)a)->verdict;
}

void reasons_sort(GArray *reasons)
{
    g_array_sort(reasons, compare_gravity);
}

PolicyVerdict reasons_verdict(const GArray *reasons)
{
    PolicyVerdict gravest = POLICY_ALLOW;
    for (guint i = 0; i < reasons->len; i++)
        gravest = MAX(gravest, g_array_index(reasons, Reason, i).verdict);
    return gravest;
}

static json_t *waiver_json(const Waiver *waiver, gboolean shows_notes)
{
    return json_pack("{s:o*, s:o*, s:o}", "owner", shows_notes ? json_text(waiver->owner) : NULL,
                     "reason", shows_notes ? json_text(waiver->reason) : NULL, "expires_at",
                     json_instant(waiver->expires_at));
}

static json_t *acceptance_json(const Acceptance *acceptance)
{
    return json_pack("{s:o, s:o}", "by", json_text(acceptance->by), "reason",
                     json_text(acceptance->reason));
}

static json_t *true_or_absent(gboolean holds)
{
    return holds ? json_true() : NULL;
}

json_t *reasons_json(const GArray *reasons, gboolean shows_waiver_notes)
{
    json_t *list = json_array();
    for (guint i = 0; i < reasons->len; i++) {
        const Reason *reason = &g_array_index(reasons, Reason, i);
        json_array_append_new(
            list,
            json_pack("{s:s, s:s, s:o, s:o*, s:o*, s:o*, s:o*, s:o*, s:o*, s:o*}", "code",
                      why_definitions[reason->why].code, "verdict",
                      policy_verdict_name(reason->verdict), "message", json_text(reason->message),
                      "about", reason->about ? json_text(reason->about) : NULL, "required",
                      true_or_absent(reason->is_required), "undecided",
                      true_or_absent(reason->is_undecided), "approved",
                      true_or_absent(reason->is_approved), "operator",
                      true_or_absent(reason->is_operators), "accepted",
                      reason->acceptance ? acceptance_json(reason->acceptance) : NULL, "waiver",
                      reason->waiver ? waiver_json(reason->waiver, shows_waiver_notes) : NULL));
        if (reason->parts)
            json_object_set(json_array_get(list, i), "message_parts", reason->parts);
        if (reason->decision)
            member_set(json_array_get(list, i), "decision", decision_brief(reason->decision));
    }
    return list;
}
