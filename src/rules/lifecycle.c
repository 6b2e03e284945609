#include "rules/lifecycle.h"

#include "base/translatable.h"
#include "rules/trust.h"

const Move lifecycle_moves[] = {
    {STATE_DISCOVERED, STATE_CANDIDATE},
    {STATE_DISCOVERED, STATE_REJECTED, .is_ours = TRUE},
    {STATE_CANDIDATE, STATE_LISTED},
    {STATE_CANDIDATE, STATE_REJECTED},
    {STATE_LISTED, STATE_VERIFIED},
    {STATE_LISTED, STATE_WARNING, .is_automatic = TRUE},
    {STATE_LISTED, STATE_LEGACY},
    {STATE_LISTED, STATE_DELISTED},
    {STATE_VERIFIED, STATE_LISTED, .is_ours = TRUE},
    {STATE_VERIFIED, STATE_WARNING, .is_automatic = TRUE, .is_ours = TRUE},
    {STATE_VERIFIED, STATE_LEGACY, .is_ours = TRUE},
    {STATE_VERIFIED, STATE_DELISTED, .is_ours = TRUE},
    {STATE_WARNING, STATE_LISTED, .is_automatic = TRUE},
    {STATE_WARNING, STATE_VERIFIED, .is_automatic = TRUE, .is_ours = TRUE},
    {STATE_WARNING, STATE_LEGACY},
    {STATE_WARNING, STATE_DELISTED},
    {STATE_LEGACY, STATE_LISTED},
    {STATE_LEGACY, STATE_DELISTED},
    {STATE_REJECTED, STATE_CANDIDATE, .is_ours = TRUE},
};
const size_t lifecycle_move_count = G_N_ELEMENTS(lifecycle_moves);

static gboolean lacks_licence(const Signal *licence)
{
    return !licence_counts(licence->value);
}

static gboolean is_inactive(const Signal *push)
{
    return days_since_push(push) >= INACTIVE_AFTER_DAYS;
}

static gboolean is_true(const Signal *flag)
{
    return json_is_true(flag->value);
}

const WarningRule warning_rules[] = {
    {"4.1.1", N_("No open-source licence"), N_("Add a licence file to the repository."),
     SIGNAL_LICENSE, lacks_licence},
    {"4.2.1", N_("No push for a year or more"), N_("Push to the repository."), SIGNAL_PUSHED_AT,
     is_inactive},
    {"5.1", N_("The repository is archived"), N_("Take the repository out of the archive."),
     SIGNAL_ARCHIVED, is_true},
    {"5.4", N_("The repository is private or deleted"), N_("Make the repository public again."),
     SIGNAL_REPO_GONE, is_true},
    {0},
};

gboolean warning_is_raised(const WarningRule *rule, const Entry *entry)
{
    const Signal *evidence = &entry->signals[rule->evidence];
    return evidence->value && rule->is_raised_by(evidence) && entry_own_repo(entry);
}

json_t *lifecycle_warnings(const Entry *entry)
{
    json_t *warnings = json_array();
    for (const WarningRule *rule = warning_rules; rule->id; rule++) {
        const Signal *evidence = &entry->signals[rule->evidence];
        if (warning_is_raised(rule, entry))
            json_array_append_new(warnings,
                                  json_pack("{s:s, s:s, s:s, s:o, s:s?}", "id", rule->id, "title",
                                            rule->title, "remedy", rule->remedy, "observed_at",
                                            json_instant(evidence->observed_at), "source",
                                            evidence->source));
    }
    return warnings;
}

State lifecycle_state(const Entry *entry)
{
    if (entry->decided_state == STATE_LISTED || entry->decided_state == STATE_VERIFIED)
        for (const WarningRule *rule = warning_rules; rule->id; rule++)
            if (warning_is_raised(rule, entry))
                return STATE_WARNING;
    return entry->decided_state;
}

const LifecycleMethod present_lifecycle = {LIFECYCLE_VERSION, lifecycle_state};

const char *state_meaning(State state)
{
    static const char *const meanings[STATE_COUNT] = {
        [STATE_DISCOVERED] = N_("Found, and not yet looked at."),
        [STATE_CANDIDATE] = N_("Waiting for an operator's review."),
        [STATE_LISTED] = N_("Listed, with no warning against it."),
        [STATE_VERIFIED] =
            N_("Listed, and an operator has confirmed who makes it and what it does."),
        [STATE_WARNING] = N_("Listed, but the evidence shows that it breaks an eligibility rule."),
        [STATE_LEGACY] = N_("Of historical interest, and no longer maintained."),
        [STATE_DELISTED] = N_("Removed for good. Its history is kept."),
        [STATE_REJECTED] = N_("Reviewed, and found not to be eligible."),
    };
    return meanings[state];
}

gboolean state_is_public(State state)
{
    return state == STATE_LISTED || state == STATE_VERIFIED || state == STATE_WARNING ||
           state == STATE_LEGACY;
}

gboolean entry_is_public(const Entry *entry)
{
    return !entry->hidden && state_is_public(entry->decided_state);
}

gboolean lifecycle_check_move(State from, State to, GError **error)
{
    g_autoptr(GString) allowed = g_string_new(NULL);
    const char *hint = "";
    for (const Move *move = lifecycle_moves; move < lifecycle_moves + lifecycle_move_count;
         move++) {
        if (move->from != from)
            continue;
        if (move->to == to && !move->is_automatic)
            return TRUE;
        if (move->to == to)
            hint = " (warnings are raised and cleared by evidence alone)";
        if (!move->is_automatic)
            g_string_append_printf(allowed, "%s%s", allowed->len ? ", " : "", state_name(move->to));
    }
    if (allowed->len == 0)
        return fail(error, ERROR_CONFLICT,
                    "cannot move from %s to %s: %s is final, and no move is allowed; to undo a "
                    "mistake, retract the decision",
                    state_name(from), state_name(to), state_name(from));
    return fail(error, ERROR_CONFLICT, "cannot move from %s to %s%s; the moves allowed are to: %s",
                state_name(from), state_name(to), hint, allowed->str);
}
