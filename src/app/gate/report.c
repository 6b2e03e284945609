#include "app/gate/report.h"

#include "base/text.h"

const char *pin_state_name(PinState state)
{
    static const char *const names[] = {"scanned", "unchanged", "unchecked", "new", "changed"};
    return names[state];
}

static void place_clear(gpointer data)
{
    Place *place = data;
    g_free(place->key);
    g_free(place->file);
}

static void add_place(Item *item, const Place *place)
{
    Place copy = {g_strdup(place->key), g_strdup(place->file), place->line, place->state};
    g_array_append_val(item->places, copy);
    item->state = MAX(item->state, place->state);
}

Item *item_new(ItemKind kind, const char *name, const Place *place)
{
    Item *item = g_new(Item, 1);
    *item = (Item){kind,
                   g_strdup(name),
                   g_array_new(FALSE, FALSE, sizeof(Place)),
                   .targets = g_ptr_array_new_with_free_func(g_free),
                   .reasons = reasons_new(),
                   .changes = changes_new(),
                   .findings = findings_new()};
    g_array_set_clear_func(item->places, place_clear);
    add_place(item, place);
    return item;
}

void item_free(Item *item)
{
    if (!item)
        return;
    g_free(item->name);
    g_array_unref(item->places);
    g_free(item->id);
    g_free(item->purl);
    g_free(item->url);
    g_free(item->digest);
    g_ptr_array_unref(item->targets);
    g_array_unref(item->reasons);
    g_ptr_array_unref(item->changes);
    g_ptr_array_unref(item->findings);
    g_free(item);
}

static gboolean has_reason(const Item *item, const Reason *sought)
{
    for (guint i = 0; i < item->reasons->len; i++) {
        const Reason *reason = &g_array_index(item->reasons, Reason, i);
        if (reason->why == sought->why && reason->verdict == sought->verdict &&
            text_equal(reason->message, sought->message))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_same_change(const void *a, const void *b)
{
    return text_equal(((const Change *)a)->text, ((const Change *)b)->text);
}

static gboolean is_same_finding(const void *a, const void *b)
{
    const Finding *first = a, *second = b;
    return first->line == second->line && text_equal(first->rule, second->rule) &&
           text_equal(first->file, second->file);
}

static void move_new(GPtrArray *to, GPtrArray *from, GEqualFunc is_same)
{
    for (guint i = 0; i < from->len;) {
        if (g_ptr_array_find_with_equal_func(to, from->pdata[i], is_same, NULL))
            i++;
        else
            g_ptr_array_add(to, g_ptr_array_steal_index(from, i));
    }
}

void item_merge(Item *item, Item *other)
{
    add_place(item, item_place(other));
    for (guint i = 0; i < other->reasons->len; i++)
        if (!has_reason(item, &g_array_index(other->reasons, Reason, i)))
            reasons_add_copy(item->reasons, &g_array_index(other->reasons, Reason, i));
    reasons_sort(item->reasons);
    move_new(item->changes, other->changes, is_same_change);
    move_new(item->findings, other->findings, is_same_finding);
    item->is_approved &= other->is_approved;
    item->needs_acceptance |= other->needs_acceptance;
    item->runs_unseen |= other->runs_unseen;
    item->can_be_made_exact |= other->can_be_made_exact;
    item->has_dependencies |= other->has_dependencies;
    item->lacks_advisories |= other->lacks_advisories;
    item->is_newly_seen |= other->is_newly_seen;
    item_free(other);
}

Report *report_new(const char *facts)
{
    Report *report = g_new(Report, 1);
    *report = (Report){facts, g_ptr_array_new_with_free_func((GDestroyNotify)item_free),
                       g_ptr_array_new_with_free_func(g_free)};
    return report;
}

void report_free(Report *report)
{
    if (!report)
        return;
    g_ptr_array_unref(report->items);
    g_ptr_array_unref(report->removed);
    g_free(report);
}

PolicyVerdict report_verdict(const Report *report)
{
    PolicyVerdict gravest = POLICY_ALLOW;
    for (guint i = 0; i < report->items->len; i++)
        gravest = MAX(gravest, reasons_verdict(((const Item *)report->items->pdata[i])->reasons));
    return gravest;
}
