/* What every report for people says. */
#include "cli/gate/reports.h"

#include "base/text.h"

const char *report_outcome(const Report *report)
{
    PolicyVerdict verdict = report_verdict(report);
    return verdict == POLICY_ALLOW     ? "passed"
           : verdict == POLICY_UNKNOWN ? "could not decide"
                                       : "failed";
}

static void append_count(GString *list, const char *before, guint count, const char *noun,
                         const char *after)
{
    if (count > 0)
        g_string_append_printf(list, "%s%s%u %s%s%s", list->len ? ", " : "", before, count, noun,
                               count == 1 ? "" : "s", after);
}

static void append_list(GString *out, const char *title, GString *list)
{
    g_string_append_printf(out, " %s: %s.", title, list->len ? list->str : "nothing");
    g_string_truncate(list, 0);
}

static gboolean is_unchecked(const Item *item)
{
    for (guint i = 0; i < item->reasons->len; i++)
        if (g_array_index(item->reasons, Reason, i).why == WHY_UNCHECKED)
            return TRUE;
    return item->kind >= ITEM_PINNED_KINDS;
}

static const char *facts_in_words(const Report *report)
{
    return text_equal(report->facts, "lock")     ? "the lock alone"
           : text_equal(report->facts, "data")   ? "the local registry"
           : text_equal(report->facts, "export") ? "a signed export"
                                                 : "a remote registry";
}

char *report_summary(const Report *report)
{
    if (report->items->len == 0 && report->left_out == 0)
        return g_strdup("nothing that an agent would read or run was found.");
    guint verdicts[POLICY_DENY + 1] = {0}, unseen = 0, unadvised = 0, dependent = 0;
    guint pinned[ITEM_KIND_COUNT] = {0}, scanned[ITEM_KIND_COUNT] = {0},
          unchecked[ITEM_KIND_COUNT] = {0};
    for (guint i = 0; i < report->items->len; i++) {
        const Item *item = report->items->pdata[i];
        gboolean is_pinned =
            item->state == PIN_UNCHANGED || (item->is_approved && item->state != PIN_SCANNED);
        verdicts[reasons_verdict(item->reasons)]++;
        pinned[item->kind] +=
            is_pinned || (item->state == PIN_UNCHECKED && item->kind < ITEM_PINNED_KINDS);
        scanned[item->kind] += item->state == PIN_SCANNED;
        unchecked[item->kind] += is_unchecked(item) ? 1 : 0;
        unseen += item->runs_unseen ? 1 : 0;
        dependent += item->has_dependencies && !item->runs_unseen ? 1 : 0;
        unadvised += item->lacks_advisories ? 1 : 0;
    }
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%u allowed, %u to review, %u denied, %u unchecked, by %s.",
                    verdicts[POLICY_ALLOW], verdicts[POLICY_REVIEW], verdicts[POLICY_DENY],
                    verdicts[POLICY_UNKNOWN], facts_in_words(report));
    g_autoptr(GString) list = g_string_new(NULL);
    for (int kind = 0; kind < ITEM_KIND_COUNT; kind++)
        append_count(list, "", pinned[kind], item_kinds[kind].noun, "");
    append_list(out, "Pinned", list);
    for (int kind = 0; kind < ITEM_KIND_COUNT; kind++)
        append_count(list, "", scanned[kind], item_kinds[kind].noun, "");
    append_list(out, "Only scanned", list);
    for (int kind = 0; kind < ITEM_KIND_COUNT; kind++)
        append_count(list, kind == ITEM_SERVER ? "the tools of " : "", unchecked[kind],
                     item_kinds[kind].noun, "");
    append_count(list, "the outside code of ", unseen, "item", "");
    append_count(list, "the dependencies' code of ", dependent, "item", "");
    append_count(list, "the advisories of ", unadvised, "item", "");
    append_count(list, "", report->left_out, "path", " left out");
    append_list(out, "Not checked", list);
    return g_string_free(out, FALSE);
}

static char *reason_line(const Reason *reason)
{
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s: %s", why_definitions[reason->why].code, reason->message);
    if (reason->waiver)
        g_string_append_printf(line, " (waived by %s through %s%s%s)",
                               reason->is_operators ? "the registry" : reason->waiver->owner,
                               instant_date(reason->waiver->expires_at - 1).text,
                               reason->is_operators ? "" : ": ",
                               reason->is_operators ? "" : reason->waiver->reason);
    else if (reason->is_undecided)
        g_string_append(line, ", so a requirement of the policy cannot be checked");
    else if (reason->acceptance)
        g_string_append_printf(line, " (accepted by %s: %s)", reason->acceptance->by,
                               reason->acceptance->reason);
    if (reason->is_operators && !reason->waiver)
        g_string_append(line, " (by the registry's policy)");
    return g_string_free(line, FALSE);
}

/* What a pin settled is news only when it is being approved. */
static gboolean is_worth_telling(const Reason *reason, gboolean tells_all)
{
    gboolean is_settled = reason->is_approved || reason->why == WHY_ALLOWED ||
                          (reason->acceptance && reason->verdict == POLICY_ALLOW);
    return !is_settled || (tells_all && reason->why != WHY_NO_ENTRY);
}

GPtrArray *item_lines(const Item *item, gboolean tells_all)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    if (item->release_tier != RISK_NONE && item->purl && (tells_all || item->state >= PIN_NEW))
        g_ptr_array_add(lines, g_strdup_printf("runs %s, rated %s", item->purl,
                                               tier_risk_names[item->release_tier]));
    gboolean has_failed = reasons_verdict(item->reasons) != POLICY_ALLOW;
    for (guint i = 1; (tells_all || has_failed) && i < item->places->len; i++) {
        const Place *place = &g_array_index(item->places, Place, i);
        g_ptr_array_add(lines,
                        g_strdup_printf("also %s (%s)", place->key, pin_state_name(place->state)));
    }
    for (guint i = 0; i < item->reasons->len; i++)
        if (is_worth_telling(&g_array_index(item->reasons, Reason, i), tells_all))
            g_ptr_array_add(lines, reason_line(&g_array_index(item->reasons, Reason, i)));
    for (guint i = 0; i < item->changes->len; i++) {
        const Change *change = item->changes->pdata[i];
        g_ptr_array_add(lines, g_strdup(change->text));
        for (guint j = 0; j < change->lines->len; j++)
            g_ptr_array_add(lines, g_strconcat("  ", change->lines->pdata[j], NULL));
    }
    for (guint i = 0; (tells_all || has_failed) && i < item->findings->len; i++) {
        const Finding *finding = item->findings->pdata[i];
        if (finding->severity > SEVERITY_LOW)
            g_ptr_array_add(lines, g_strdup_printf("%s %s at %s:%u: %s",
                                                   severity_name(finding->severity), finding->rule,
                                                   finding->file, finding->line, finding->excerpt));
    }
    return lines;
}
