#include "rules/summary.h"

#include "rules/entry_form.h"
#include "rules/register/register.h"

#include <string.h>

gboolean topic_is_routine(const char *topic)
{
    g_autofree char *quoted = g_strconcat("'", topic, "'", NULL);
    return strstr(ROUTINE_TOPICS_SQL, quoted) != NULL;
}

gboolean row_is_confirmation(const Row *row)
{
    return row_is_about(row, TOPIC_INSPECTION_UNCHANGED) ||
           (row_is_about(row, TOPIC_SIGNALS) && member_get(row->body, "unchanged"));
}

json_t *summary_of(const Entry *whole, const Entry *thinned)
{
    g_autoptr(json_t) wanted = entry_axes_to_json(whole), left = entry_axes_to_json(thinned);
    json_t *states = json_object();
    for (const Axis *const *axis = axes; *axis; axis++) {
        const json_t *state = member_get(wanted, (*axis)->name);
        if (!json_same(state, member_get(left, (*axis)->name)))
            member_set(states, (*axis)->name, json_or_null(state));
    }
    return json_pack("{s:o, s:s?, s:o}", "signals", entry_signals_to_json(whole), "credit",
                     whole->credit, "axes", states);
}

void summary_apply(const Axis *const *chosen, Entry *entry, const Row *summary)
{
    entry->last_row = summary->number;
    g_free(entry->credit);
    entry->credit = g_strdup(member_text(summary->body, "credit"));
    const json_t *signals = member_get(summary->body, "signals");
    for (int id = 0; id < SIGNAL_COUNT; id++)
        signal_from_json(&entry->signals[id], member_get(signals, signal_definitions[id].name));
    axes_read_states(chosen, entry, member_get(summary->body, "axes"));
}

gint64 summary_position(const GPtrArray *rows)
{
    for (guint i = 0; i < rows->len; i++)
        if (row_is_about(rows->pdata[i], TOPIC_SUMMARY))
            return ((const Row *)rows->pdata[i])->number;
    return 0;
}
