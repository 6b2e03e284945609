#include "rules/standing.h"

#include "base/text.h"
#include "rules/axis.h"
#include "rules/lifecycle.h"
#include "rules/trust.h"

#include <math.h>

Standing standing_of(const Entry *entry)
{
    Standing standing = {
        .exists = entry->first_row != 0,
        .state = lifecycle_state(entry),
        .has_provenance = json_is_true(entry->signals[SIGNAL_PROVENANCE].value),
        .lacks_provenance = json_is_false(entry->signals[SIGNAL_PROVENANCE].value),
    };
    for (unsigned i = 0; warning_rules[i].id; i++)
        if (warning_is_raised(&warning_rules[i], entry))
            standing.warnings |= 1U << i;
    standing.is_measured = trust_is_measured(entry);
    if (standing.is_measured)
        standing.trust = trust_of(entry).score;
    return standing;
}

static void report_warnings(const Standing *before, const Standing *after, json_t *events)
{
    for (unsigned i = 0; warning_rules[i].id; i++) {
        gboolean raised = (after->warnings >> i & 1) != 0;
        if (((before->warnings ^ after->warnings) >> i & 1) == 0)
            continue;
        json_t *event = events_add(events, raised ? "warning_raised" : "warning_cleared",
                                   message_new(raised ? N_("[warning_raised] Warning raised: %s")
                                                      : N_("[warning_cleared] Warning cleared: %s"),
                                               warning_rules[i].title));
        member_set_text(event, "warning", warning_rules[i].id);
    }
}

static void report_state(const Standing *before, const Standing *after, json_t *events)
{
    json_t *event = events_add(events, "state_changed",
                               message_new(N_("[state_changed] Moved from %s to %s"),
                                           state_name(before->state), state_name(after->state)));
    member_set_text(event, "from", state_name(before->state));
    member_set_text(event, "to", state_name(after->state));
}

json_t *score_move_message(double from, double to)
{
    return message_new(N_("[score_moved] Trust %s from %s to %s"),
                       to > from ? N_("rose") : N_("fell"), text_tenths(from).text,
                       text_tenths(to).text);
}

static void report_score(const Standing *before, const Standing *after, json_t *events)
{
    json_t *event =
        events_add(events, "score_moved", score_move_message(before->trust, after->trust));
    member_set(event, "from", json_real(before->trust));
    member_set(event, "to", json_real(after->trust));
}

void standing_report_changes(const Standing *before, const Entry *entry, json_t *events)
{
    Standing after = standing_of(entry);
    if (!before->exists) {
        events_add(events, "added",
                   message_new(N_("[added] Added as %s"), state_name(after.state)));
        return;
    }
    report_warnings(before, &after, events);
    if (before->state != after.state)
        report_state(before, &after, events);
    if (before->is_measured && after.is_measured &&
        round_to_tenths(fabs(after.trust - before->trust)) >= SCORE_MOVE_POINTS)
        report_score(before, &after, events);
    if (before->lacks_provenance && after.has_provenance)
        events_add(events, "provenance_gained",
                   message_new(N_("[provenance_gained] Its package gained provenance")));
    if (before->has_provenance && after.lacks_provenance)
        events_add(events, "provenance_lost",
                   message_new(N_("[provenance_lost] Its package lost provenance")));
}
