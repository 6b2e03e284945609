#include "rules/policy/ruling.h"

#include "base/message.h"
#include "base/text.h"
#include "rules/company/apply.h"

static gboolean is_for_subject(const Waiver *waiver, const Judging *judging)
{
    for (const char *const *name = judging->subject->names; name && *name; name++)
        if (waiver_is_for(waiver, *name))
            return TRUE;
    return waiver_is_for(waiver, judging->evidence->id) ||
           waiver_is_for(waiver, judging->evidence->sure_name);
}

/* Of those that apply, the one that lasts longest, though it may have expired. */
static const Waiver *find_waiver(const Judging *judging, const char *code, const char *about)
{
    const Waiver *found = NULL;
    for (guint i = 0; i < judging->policy->waivers->len; i++) {
        const Waiver *waiver = judging->policy->waivers->pdata[i];
        if (is_for_subject(waiver, judging) && waiver_covers(waiver, code, about) &&
            (!found || waiver->expires_at > found->expires_at))
            found = waiver;
    }
    return found;
}

/* Borrowed; NULL when the same has been said already. */
static Reason *add_reason(GArray *reasons, Why why, PolicyVerdict verdict, const char *about,
                          json_t *detail)
{
    for (guint i = 0; i < reasons->len; i++) {
        const Reason *other = &g_array_index(reasons, Reason, i);
        if (other->why == why && text_equal(other->about, about))
            return NULL;
    }
    Reason *reason = reasons_add_detailed(reasons, why, verdict,
                                          detail  ? json_incref(detail)
                                          : about ? json_text(about)
                                                  : NULL);
    reason->about = g_strdup(about);
    return reason;
}

static PolicyVerdict verdict_on(const Judging *judging, Why why, Basis basis)
{
    if (basis == BASIS_UNCHECKED)
        return judging->evidence->presence >= PRESENCE_PUBLIC ? POLICY_REVIEW : POLICY_UNKNOWN;
    return basis == BASIS_UNMET ? POLICY_DENY : why_definitions[why].verdict;
}

void judging_note(const Judging *judging, Why why, Basis basis, const char *about, json_t *detail)
{
    Ruling *ruling = judging->ruling;
    PolicyVerdict verdict = verdict_on(judging, why, basis);
    if (verdict == POLICY_ALLOW)
        return;
    const Waiver *waiver = find_waiver(judging, why_definitions[why].code, about);
    gboolean is_waived = waiver && judging->now < waiver->expires_at;
    Reason *reason =
        add_reason(ruling->reasons, why, is_waived ? POLICY_ALLOW : verdict, about, detail);
    if (!reason)
        return;
    reason->is_required = basis != BASIS_DEFAULT;
    if (is_waived) {
        ruling->holds_until = MIN(ruling->holds_until, waiver->expires_at);
        reason->waiver = waiver;
        return;
    }
    ruling->verdict = MAX(ruling->verdict, verdict);
    reason->is_undecided = basis == BASIS_UNCHECKED;
    ruling->is_undecided |= reason->is_undecided;
    if (waiver) {
        g_autoptr(json_t) ended =
            message_new(N_("[last_day] its last day was %p"), message_date(waiver->expires_at - 1));
        add_reason(ruling->reasons, WHY_WAIVER_EXPIRED, POLICY_ALLOW, NULL, ended);
    }
}

Ruling *policy_rule(const Policy *policy, const PolicySubject *subject, Instant now)
{
    g_autoptr(Evidence) nothing = subject->evidence ? NULL : evidence_new(PRESENCE_NONE);
    const Evidence *evidence = subject->evidence ? subject->evidence : nothing;
    Ruling *ruling = g_new0(Ruling, 1);
    ruling->reasons = reasons_new();
    ruling->holds_until = G_MAXINT64;
    ruling->observed_at = evidence->observed_at;
    const char *kind = subject->kind ? subject->kind : evidence->kind;
    if (ruling->observed_at != INSTANT_UNKNOWN)
        ruling->holds_until =
            ruling->observed_at + (whole_days_between(ruling->observed_at, now) + 1) * DAY_SECONDS;
    Judging judging = {policy, subject, evidence, kind, now, ruling};
    judging_run_checks(&judging);
    judging_apply_decisions(&judging);
    reasons_sort(ruling->reasons);
    return ruling;
}

void ruling_free(Ruling *ruling)
{
    if (!ruling)
        return;
    g_array_unref(ruling->reasons);
    g_free(ruling);
}

json_t *ruling_json(const Ruling *ruling, Instant now)
{
    json_t *age = ruling->observed_at == INSTANT_UNKNOWN
                      ? json_null()
                      : json_integer(whole_days_between(ruling->observed_at, now));
    return json_pack("{s:s, s:o, s:b, s:{s:o, s:o}}", "verdict",
                     policy_verdict_name(ruling->verdict), "reasons",
                     reasons_json(ruling->reasons, FALSE), "undecided", ruling->is_undecided,
                     "evidence", "observed_at", json_instant(ruling->observed_at), "age_days", age);
}
