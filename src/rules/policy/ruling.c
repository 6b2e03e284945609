#include "rules/policy/ruling.h"

#include "base/text.h"
#include "rules/policy/hearing.h"

static gboolean same_name(const char *a, const char *b)
{
    return a && b && g_ascii_strcasecmp(a, b) == 0;
}

static gboolean is_among(const char *name, const char *const *names)
{
    for (; names && *names; names++)
        if (same_name(name, *names))
            return TRUE;
    return FALSE;
}

static gboolean waiver_applies(const PolicyWaiver *waiver, const PolicySubject *subject,
                               const char *code, const char *about)
{
    const char *const *covers = (const char *const *)waiver->covers;
    return (same_name(waiver->target, member_text(subject->entry, "id")) ||
            is_among(waiver->target, subject->names)) &&
           (!covers || is_among(code, covers) || is_among(about, covers));
}

/* Of those that apply, the one that lasts longest, though it may have expired. */
static const PolicyWaiver *find_waiver(const Hearing *hearing, const char *code, const char *about)
{
    const PolicyWaiver *found = NULL;
    for (guint i = 0; i < hearing->policy->waivers->len; i++) {
        const PolicyWaiver *waiver = hearing->policy->waivers->pdata[i];
        if (waiver_applies(waiver, hearing->subject, code, about) &&
            (!found || waiver->expires_at > found->expires_at))
            found = waiver;
    }
    return found;
}

static PolicyVerdict verdict_of(const json_t *reason)
{
    PolicyVerdict verdict;
    return policy_verdict_parse(member_text(reason, "verdict"), &verdict) ? verdict : POLICY_DENY;
}

/* Borrowed; NULL when the same has been said already. */
static json_t *add_reason(json_t *reasons, Why why, PolicyVerdict verdict, const char *about,
                          const char *detail)
{
    const WhyDefinition *definition = &why_definitions[why];
    size_t place = 0;
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        const json_t *other = json_array_get(reasons, i);
        if (text_equal(member_text(other, "code"), definition->code) &&
            text_equal(member_text(other, "about"), about))
            return NULL;
        if (verdict_of(other) >= verdict)
            place = i + 1;
    }
    json_t *reason =
        json_pack("{s:s, s:s}", "code", definition->code, "verdict", policy_verdict_name(verdict));
    const char *more = detail ? detail : about;
    member_set_printf(reason, "message", "%s%s%s", definition->meaning, more ? ": " : "",
                      more ? more : "");
    if (about)
        member_set_text(reason, "about", about);
    json_array_insert_new(reasons, place, reason);
    return reason;
}

static PolicyVerdict verdict_on(const Hearing *hearing, Why why, Basis basis)
{
    if (basis == BASIS_UNCHECKED)
        return hearing->subject->entry ? POLICY_REVIEW : POLICY_UNKNOWN;
    return basis == BASIS_UNMET ? POLICY_DENY : why_definitions[why].verdict;
}

void hearing_note(const Hearing *hearing, Why why, Basis basis, const char *about,
                  const char *detail)
{
    Ruling *ruling = hearing->ruling;
    PolicyVerdict verdict = verdict_on(hearing, why, basis);
    if (verdict == POLICY_ALLOW)
        return;
    const PolicyWaiver *waiver = find_waiver(hearing, why_definitions[why].code, about);
    gboolean is_waived = waiver && hearing->now < waiver->expires_at;
    json_t *reason =
        add_reason(ruling->reasons, why, is_waived ? POLICY_ALLOW : verdict, about, detail);
    if (!reason)
        return;
    if (basis != BASIS_DEFAULT)
        member_set(reason, "required", json_true());
    if (is_waived) {
        ruling->holds_until = MIN(ruling->holds_until, waiver->expires_at);
        member_set(reason, "waiver",
                   json_pack("{s:o, s:o, s:o}", "owner", json_text(waiver->owner), "reason",
                             json_text(waiver->reason), "expires_at",
                             json_instant(waiver->expires_at)));
        return;
    }
    ruling->verdict = MAX(ruling->verdict, verdict);
    if (basis == BASIS_UNCHECKED) {
        member_set(reason, "undecided", json_true());
        ruling->is_undecided = TRUE;
    }
    if (waiver) {
        g_autofree char *ended =
            g_strconcat("its last day was ", instant_date(waiver->expires_at - 1).text, NULL);
        add_reason(ruling->reasons, WHY_WAIVER_EXPIRED, POLICY_ALLOW, NULL, ended);
    }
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

Ruling *policy_rule(const Policy *policy, const PolicySubject *subject, Instant now)
{
    Ruling *ruling = g_new0(Ruling, 1);
    ruling->reasons = json_array();
    ruling->holds_until = G_MAXINT64;
    ruling->observed_at = newest_evidence(subject->entry);
    const char *kind = subject->kind ? subject->kind : member_text(subject->entry, "kind");
    if (ruling->observed_at != INSTANT_UNKNOWN)
        ruling->holds_until =
            ruling->observed_at + (whole_days_between(ruling->observed_at, now) + 1) * DAY_SECONDS;
    hearing_run_checks(&(Hearing){policy, subject, kind, now, ruling});
    return ruling;
}

void ruling_free(Ruling *ruling)
{
    if (!ruling)
        return;
    json_decref(ruling->reasons);
    g_free(ruling);
}

json_t *ruling_json(const Ruling *ruling, Instant now)
{
    json_t *age = ruling->observed_at == INSTANT_UNKNOWN
                      ? json_null()
                      : json_integer(whole_days_between(ruling->observed_at, now));
    return json_pack("{s:s, s:o, s:b, s:{s:o, s:o}}", "verdict",
                     policy_verdict_name(ruling->verdict), "reasons",
                     json_deep_copy(ruling->reasons), "undecided", ruling->is_undecided, "evidence",
                     "observed_at", json_instant(ruling->observed_at), "age_days", age);
}
