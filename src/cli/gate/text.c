/* The report at a terminal, with the commands that settle it. */
#include "cli/gate/reports.h"

#include "cli/output.h"
#include "formats/project/words.h"

static void print_item(const Item *item, const TextOptions *text_options)
{
    PolicyVerdict verdict = reasons_verdict(item->reasons);
    gboolean is_pinned_now = item->is_approved && item->state >= PIN_UNCHECKED;
    g_autoptr(GPtrArray) lines = item_lines(item, is_pinned_now || text_options->shows_all);
    if (!text_options->shows_all && !is_pinned_now && lines->len == 0)
        return;
    print_line("%-7s  %s %s (%s)",
               is_pinned_now && verdict == POLICY_ALLOW ? "pinned" : policy_verdict_name(verdict),
               item_kinds[item->kind].name, item_place(item)->key, pin_state_name(item->state));
    for (guint i = 0; i < lines->len; i++)
        print_line("         %s", (const char *)lines->pdata[i]);
}

static gboolean has_reason(const Item *item, gboolean (*fits)(const Reason *reason))
{
    for (guint i = 0; i < item->reasons->len; i++)
        if (fits(&g_array_index(item->reasons, Reason, i)))
            return TRUE;
    return FALSE;
}

static gboolean is_operators_refusal(const Reason *reason)
{
    return reason->is_operators && !reason->waiver && reason->why != WHY_NOT_ALLOWED;
}

static gboolean is_projects_denial(const Reason *reason)
{
    return reason->verdict == POLICY_DENY && !reason->is_operators &&
           reason->why != WHY_VERSION_NOT_FIXED;
}

static void append_option(GString *options, const char *name, const char *value)
{
    g_autofree char *quoted = word_quote(value);
    g_string_append_printf(options, " %s%s%s", name, *value == '-' ? "=" : " ", quoted);
}

static void print_advice(const Report *report, const char *approve)
{
    gboolean can_be_made_exact = FALSE;
    g_autoptr(GString) accepting = g_string_new(NULL), leaving = g_string_new(NULL);
    gboolean needs_approval = FALSE, is_newly_seen = FALSE, is_denied = FALSE, is_refused = FALSE;
    for (guint i = 0; i < report->items->len; i++) {
        const Item *item = report->items->pdata[i];
        PolicyVerdict verdict = reasons_verdict(item->reasons);
        if (item->needs_acceptance && verdict != POLICY_DENY)
            append_option(accepting, "--accept", item_place(item)->key);
        if (item->can_be_left_out)
            append_option(leaving, "--leave-out", item_place(item)->key);
        needs_approval |= verdict == POLICY_REVIEW && !item->needs_acceptance;
        is_newly_seen |= item->is_newly_seen;
        can_be_made_exact |= item->can_be_made_exact && verdict != POLICY_DENY;
        is_denied |= has_reason(item, is_projects_denial);
        is_refused |= has_reason(item, is_operators_refusal);
    }
    if (can_be_made_exact)
        print_line("A tag or range lets the next release run before the gate sees it. To write "
                   "today's exact versions into the configuration: `%s --write-versions`",
                   approve);
    if (is_newly_seen)
        print_line("`assay approve` is due once: the lock is in format 1, which did not record "
                   "hooks, plugins, settings, imported code, releases, plain values or accepted "
                   "findings.");
    if (needs_approval && accepting->len == 0 && leaving->len == 0)
        print_line("If these are what you want, run `%s` and commit the lock.", approve);
    if (leaving->len > 0)
        print_line("Mend what cannot be read. If no agent uses it, leave it out for good: `%s%s`",
                   approve, leaving->str);
    if (accepting->len > 0)
        print_line("To pin these in spite of what is said of them, give your reason: `%s%s "
                   "--reason 'I have reviewed it'`",
                   approve, accepting->str);
    if (is_denied)
        print_line("No approval settles a denial: mend it, remove it, or waive it in the policy "
                   "and approve.");
    if (is_refused)
        print_line("No project can lift the registry's policy: mend or remove what it refuses, or "
                   "ask its operator.");
}

static gboolean awaits_allowance(const Reason *reason)
{
    return (reason->why == WHY_NOT_ALLOWED || reason->why == WHY_ALLOWANCE_OUTDATED) &&
           reason->verdict != POLICY_ALLOW;
}

static void print_requests(const Report *report, const char *request)
{
    for (guint i = 0; request && i < report->items->len; i++) {
        const Item *item = report->items->pdata[i];
        g_autoptr(json_t) asked = json_array();
        for (guint j = 0; j < item->reasons->len; j++) {
            const Reason *reason = &g_array_index(item->reasons, Reason, j);
            const char *target = reason->target         ? reason->target
                                 : item->has_own_target ? item->targets->pdata[0]
                                                        : NULL;
            if (!target || !awaits_allowance(reason) || json_list_has(asked, target))
                continue;
            json_array_append_new(asked, json_text(target));
            g_autofree char *quoted = word_quote(target);
            print_line("To have it allowed for everyone, ask: `%s %s --reason 'What it is for'`",
                       request, quoted);
        }
    }
}

void gate_report_print(const Report *report, const TextOptions *text_options)
{
    for (guint i = 0; i < report->items->len; i++)
        print_item(report->items->pdata[i], text_options);
    for (guint i = 0; i < report->removed->len; i++)
        print_line("%-7s  %s is no longer used", text_options->has_approved ? "dropped" : "note",
                   (const char *)report->removed->pdata[i]);
    print_advice(report, text_options->approve_command);
    print_requests(report, text_options->request_command);
    g_autofree char *summary = report_summary(report);
    print_line("%s %s: %s",
               text_options->has_approved ? "The lock is written, and the gate" : "The gate",
               report_outcome(report), summary);
}
