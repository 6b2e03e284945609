/* ENTRY's "openssf": the checks behind the Scorecard score. */
#include "rules/axis.h"

static json_t *describe(const void *state G_GNUC_UNUSED, const Entry *entry,
                        const RuleContext *context G_GNUC_UNUSED)
{
    const Signal *report = &entry->signals[SIGNAL_OPENSSF_REPORT];
    if (!report->value || !entry_own_repo(entry))
        return NULL;
    json_t *axis = signal_to_json(report);
    json_object_del(axis, "value");
    json_object_update(axis, report->value);
    return axis;
}

const Axis openssf_axis = {"openssf", "1", .describe = describe};
