#include "rules/proposal.h"

#include "base/text.h"

/* An archive is what one expects of a legacy entry; a repository that is gone is not. */
const ProposalRule proposal_rules[] = {
    {"5.4", STATE_DELISTED, .applies_to_legacy = TRUE},
    {"5.1", STATE_DELISTED},
    {"4.2.1", STATE_LEGACY},
    {0},
};

const WarningRule *proposal_cause(const ProposalRule *rule, const Entry *entry)
{
    State state = lifecycle_state(entry);
    if (state != STATE_WARNING && !(state == STATE_LEGACY && rule->applies_to_legacy))
        return NULL;
    for (const WarningRule *warning = warning_rules; warning->id; warning++)
        if (text_equal(warning->id, rule->warning) && warning_is_raised(warning, entry))
            return warning;
    return NULL;
}
