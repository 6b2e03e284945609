#include "rules/gate/acceptance.h"

#include "base/text.h"

static gboolean is_grave(const Reason *reason)
{
    static const Why grave[] = {WHY_FINDING_CRITICAL, WHY_FINDING_HIGH,     WHY_ADVISORY_CRITICAL,
                                WHY_ADVISORY_HIGH,    WHY_ADVISORY_UNRATED, WHY_NAMESAKE_DENIED,
                                WHY_VERSION_MISSING};
    for (size_t i = 0; i < G_N_ELEMENTS(grave); i++)
        if (reason->why == grave[i])
            return TRUE;
    return FALSE;
}

static gboolean is_adverse(const Reason *reason)
{
    /* The last is no evidence, and whatever is has a reason of its own. */
    static const Why lacks[] = {WHY_TIER_NOT_SCANNED, WHY_TOOL_LIST_OLD,  WHY_TRUST_UNKNOWN,
                                WHY_NO_EVIDENCE,      WHY_EVIDENCE_STALE, WHY_ALLOWANCE_OUTDATED};
    for (size_t i = 0; i < G_N_ELEMENTS(lacks); i++)
        if (reason->why == lacks[i])
            return FALSE;
    return !reason->is_undecided && !reason->is_approved &&
           (reason->verdict == POLICY_REVIEW ||
            (reason->verdict == POLICY_DENY && is_grave(reason)));
}

/* NULL when it is neither accepted already nor may be now. */
static const Acceptance *accept_one(AcceptedReason *sought, gboolean is_allowed,
                                    const Settling *settling, Pin *current)
{
    const AcceptedReason *known = pin_find_accepted(current, sought);
    if (known)
        return &known->acceptance;
    known = pin_find_accepted(settling->pinned, sought);
    if (!known && !is_allowed)
        return NULL;
    sought->acceptance = known ? known->acceptance : *settling->approval;
    return &pin_add_accepted(current, sought)->acceptance;
}

/* A second finding of an accepted rule is a new one. */
static const Acceptance *accept_reason(const Reason *reason, const Settling *settling, Pin *current)
{
    gboolean is_allowed = settling->approval && (settling->accepts_grave || !is_grave(reason));
    AcceptedReason sought = {(char *)why_definitions[reason->why].code, reason->about,
                             reason->target};
    gboolean is_of_findings =
        reason->why == WHY_FINDING_HIGH || reason->why == WHY_FINDING_CRITICAL;
    const Acceptance *acceptance = NULL;
    for (guint i = 0; is_of_findings && settling->findings && i < settling->findings->len; i++) {
        const Finding *finding = settling->findings->pdata[i];
        if (finding->waiver || finding->severity < SEVERITY_HIGH ||
            !text_equal(finding->rule, reason->about))
            continue;
        sought.file = finding->file;
        sought.excerpt = finding->excerpt;
        acceptance = accept_one(&sought, is_allowed, settling, current);
        if (!acceptance)
            return NULL;
    }
    return acceptance ? acceptance : accept_one(&sought, is_allowed, settling, current);
}

gboolean reasons_accept(GArray *reasons, const Settling *settling, Pin *current)
{
    gboolean is_blocked = FALSE;
    /* Its approval settled these, and had no way to list them. */
    gboolean lists_none = settling->pinned && settling->pinned->format < PIN_FORMAT;
    for (guint i = 0; i < reasons->len; i++) {
        Reason *reason = &g_array_index(reasons, Reason, i);
        if (!is_adverse(reason))
            continue;
        reason->acceptance = accept_reason(reason, settling, current);
        reason->is_approved = !reason->acceptance && lists_none && !is_grave(reason);
        is_blocked |= !reason->acceptance && is_grave(reason);
    }
    return is_blocked;
}

static gboolean awaits_acceptance(const Reason *reason)
{
    return is_adverse(reason) && !reason->acceptance && reason->verdict != POLICY_DENY;
}

gboolean reasons_await_acceptance(const GArray *reasons)
{
    for (guint i = 0; i < reasons->len; i++)
        if (awaits_acceptance(&g_array_index(reasons, Reason, i)))
            return TRUE;
    return FALSE;
}

void reasons_settle(GArray *reasons, gboolean is_approved)
{
    for (guint i = 0; i < reasons->len; i++) {
        Reason *reason = &g_array_index(reasons, Reason, i);
        if (reason->verdict == POLICY_ALLOW || reason->verdict == POLICY_DENY)
            continue;
        reason->is_approved = is_approved && !reason->is_undecided && !awaits_acceptance(reason);
        if (reason->is_undecided)
            reason->verdict = POLICY_UNKNOWN;
        else if (reason->is_approved)
            reason->verdict = POLICY_ALLOW;
    }
}
