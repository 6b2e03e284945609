#include "cli/gate/reports.h"

#include "base/text.h"

#include <string.h>

enum {
    /* GitHub drops a step's summary that is larger than 1 MiB. */
    MAX_MARKDOWN_BYTES = 900 * 1000
};

/* As code, within which nothing is markup, a link or a mention. */
static void append_code(GString *out, const char *text, gboolean is_in_table)
{
    g_autofree char *printable = text_printable(text);
    g_autoptr(GString) code = g_string_new(printable);
    if (is_in_table)
        g_string_replace(code, "|", "\\|", 0);
    size_t longest = 0;
    for (const char *at = code->str; (at = strchr(at, '`')); at += strspn(at, "`"))
        longest = MAX(longest, strspn(at, "`"));
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    g_string_append_printf(out, "%s %s %s", fence, code->str, fence);
}

static const char *verdict_of(const Item *item)
{
    return policy_verdict_name(reasons_verdict(item->reasons));
}

static void append_details(GString *out, const Item *item)
{
    g_autoptr(GPtrArray) lines = item_lines(item, FALSE);
    if (lines->len == 0)
        return;
    g_string_append_printf(out, "\n### %s: ", verdict_of(item));
    append_code(out, item_place(item)->key, FALSE);
    g_string_append(out, "\n\n");
    for (guint i = 0; i < lines->len && out->len < MAX_MARKDOWN_BYTES; i++) {
        g_string_append(out, "- ");
        append_code(out, lines->pdata[i], FALSE);
        g_string_append_c(out, '\n');
    }
}

char *gate_report_markdown(const Report *report)
{
    g_autofree char *summary = report_summary(report);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "## Assay: the gate %s\n\nIn all: %s\n", report_outcome(report), summary);
    if (report_verdict(report) != POLICY_ALLOW)
        g_string_append(out, "\n| Verdict | Kind | What | Pin |\n|---|---|---|---|\n");
    for (guint i = 0; i < report->items->len && out->len < MAX_MARKDOWN_BYTES; i++) {
        const Item *item = report->items->pdata[i];
        if (reasons_verdict(item->reasons) == POLICY_ALLOW)
            continue;
        g_string_append_printf(out, "| %s | %s | ", verdict_of(item), item_kinds[item->kind].name);
        append_code(out, item_place(item)->key, TRUE);
        g_string_append_printf(out, " | %s |\n", pin_state_name(item->state));
    }
    for (guint i = 0; i < report->items->len && out->len < MAX_MARKDOWN_BYTES; i++)
        append_details(out, report->items->pdata[i]);
    if (out->len < MAX_MARKDOWN_BYTES)
        return g_string_free(out, FALSE);
    /* One line may be of any length. */
    g_string_truncate(out,
                      (size_t)((char *)memrchr(out->str, '\n', MAX_MARKDOWN_BYTES) + 1 - out->str));
    return g_string_free(
        g_string_append(out, "\nThe rest is left out; `assay gate` prints it all.\n"), FALSE);
}
