#include "app/retention/thinning.h"

#include "base/text.h"
#include "rules/fold.h"
#include "rules/summary.h"
#include "store/dismissal_store.h"

/* A row that was retracted after `position` counts in some kept publications and not in others, so
 * no one summary can reach past it. */
static gint64 thinning_limit(const GPtrArray *retractions, gint64 position)
{
    gint64 before = position;
    for (guint i = 0; i < retractions->len; i++) {
        const Row *retraction = retractions->pdata[i];
        if (retraction->number > position)
            before = MIN(before, member_integer(retraction->body, "row", before));
    }
    return before;
}

/* The last word of each source stays, so that what is shown can still be traced to a row. */
static GPtrArray *spent_rows(const GPtrArray *rows, gint64 before)
{
    GPtrArray *spent = g_ptr_array_new();
    g_autoptr(json_t) kept = json_object();
    for (guint i = rows->len; i-- > 1;) {
        Row *row = rows->pdata[i];
        if (row->number >= before || !topic_is_routine(row->topic))
            continue;
        g_autofree char *source = g_strconcat(row->topic, " ", row->actor, NULL);
        if (row->retracted_by || row_is_confirmation(row) || json_object_get(kept, source))
            g_ptr_array_add(spent, row);
        else
            member_set(kept, source, NULL);
    }
    return spent;
}

/* Keeps `cleared` as the set of warnings that have cleared since they were last dismissed. */
static void follow_warnings(json_t *cleared, const Row *row, const json_t *events)
{
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (text_equal(member_text(event, "kind"), "warning_cleared"))
            member_set(cleared, member_text(event, "warning"), json_true());
    }
    if (row_is_about(row, TOPIC_DISMISSAL) && member_text(row->body, "warning"))
        json_object_del(cleared, member_text(row->body, "warning"));
    if (row_is_about(row, TOPIC_SUMMARY)) {
        json_object_clear(cleared);
        json_object_update(cleared, member_get(row->body, "cleared"));
    }
}

Thinning thinning_plan(const char *id, const GPtrArray *rows, const GPtrArray *retractions,
                       gint64 position)
{
    Thinning plan = {thinning_limit(retractions, position)};
    gint64 earlier_summary = summary_position(rows);
    plan.removed = spent_rows(rows, earlier_summary < plan.before ? plan.before : 0);
    if (plan.removed->len == 0)
        return plan;

    gint64 last = MAX(earlier_summary, ((const Row *)plan.removed->pdata[0])->number);
    plan.summary = (Row){ROW_OBSERVATION, TOPIC_SUMMARY, SUMMARY_ACTOR, .number = last};
    plan.entry = entry_new(id);
    g_autoptr(Entry) thinned = entry_new(id);
    json_t *cleared = json_object();
    guint left = plan.removed->len; /* they are newest first */
    for (guint i = 0; i < rows->len && ((const Row *)rows->pdata[i])->number <= last; i++) {
        const Row *row = rows->pdata[i];
        gboolean is_removed = left > 0 && plan.removed->pdata[left - 1] == row;
        left -= (guint)is_removed;
        if (row->retracted_by)
            continue;
        g_autoptr(json_t) events = json_array();
        entry_apply(plan.entry, row, events);
        follow_warnings(cleared, row, events);
        plan.summary.at = row->at;
        if (is_removed || row_is_about(row, TOPIC_SUMMARY))
            continue;
        /* Axes change their states in place, and those may share parts of a row. */
        Row copy = *row;
        g_autoptr(json_t) body = copy.body = json_deep_copy(row->body);
        entry_apply(thinned, &copy, NULL);
    }
    plan.summary.body = summary_of(plan.entry, thinned);
    member_set(plan.summary.body, "cleared", cleared);
    return plan;
}

void thinning_clear(Thinning *thinning)
{
    g_clear_pointer(&thinning->removed, g_ptr_array_unref);
    json_decref(thinning->summary.body);
    entry_free(thinning->entry);
}
