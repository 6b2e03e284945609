#include "cli/gate_report.h"

#include "base/json_write.h"
#include "base/text.h"
#include "cli/output.h"
#include "formats/sarif.h"

#include <string.h>

enum {
    /* GitHub drops a step's summary that is larger than 1 MiB. */
    MAX_MARKDOWN_BYTES = 900 * 1000
};

static gboolean is_allowed(const json_t *item_or_reason)
{
    return text_equal(member_text(item_or_reason, "verdict"), "allow");
}

/* What a pin settled is news only when it is being approved. */
static gboolean is_worth_telling(const json_t *reason, gboolean is_approving)
{
    return !member_is_true(reason, "approved") ||
           (is_approving && !text_equal(member_text(reason, "code"), "no_entry"));
}

static gboolean is_grave(const json_t *finding)
{
    return !text_equal(member_text(finding, "severity"), "low");
}

static char *reason_line(const json_t *reason)
{
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s: %s", member_text(reason, "code"), member_text(reason, "message"));
    const json_t *waiver = member_get(reason, "waiver");
    if (waiver)
        g_string_append_printf(line, " (waived by %s through %s: %s)", member_text(waiver, "owner"),
                               instant_date(member_instant(waiver, "expires_at") - 1).text,
                               member_text(waiver, "reason"));
    else if (member_is_true(reason, "undecided"))
        g_string_append(line, ", so a requirement of the policy cannot be checked");
    return g_string_free(line, FALSE);
}

/* Each starts with a word of ours, so that none can be a command to a CI runner. */
static GPtrArray *detail_lines(const json_t *item, gboolean tells_all)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    json_t *each;
    size_t i;
    json_array_foreach(member_get(item, "reasons"), i, each)
        if (is_worth_telling(each, tells_all))
            g_ptr_array_add(lines, reason_line(each));
    json_array_foreach(member_get(item, "changes"), i, each)
        g_ptr_array_add(lines, g_strdup(member_text(each, "text")));
    json_array_foreach(member_get(item, "findings"), i, each)
        if ((tells_all || !is_allowed(item)) && is_grave(each))
            g_ptr_array_add(lines,
                            g_strdup_printf("%s %s at %s:%d: %s", member_text(each, "severity"),
                                            member_text(each, "rule"), member_text(each, "file"),
                                            (int)member_integer(each, "line", 1),
                                            member_text(each, "excerpt")));
    return lines;
}

static const char *facts_in_words(const json_t *report)
{
    const char *source = member_text(report, "facts");
    return text_equal(source, "lock")     ? "the lock alone"
           : text_equal(source, "data")   ? "the local registry"
           : text_equal(source, "export") ? "a signed export"
                                          : "a remote registry";
}

static size_t count_with(const json_t *report, const char *key, const char *value)
{
    const json_t *items = member_get(report, "items");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(items); i++)
        if (text_equal(member_text(json_array_get(items, i), key), value))
            count++;
    return count;
}

static char *tally(const json_t *report)
{
    if (json_array_size(member_get(report, "items")) == 0)
        return g_strdup("no MCP server, skill or agent package was found.");
    return g_strdup_printf("%zu allowed, %zu to review, %zu denied, %zu unchecked, by %s.",
                           count_with(report, "verdict", "allow"),
                           count_with(report, "verdict", "review"),
                           count_with(report, "verdict", "deny"),
                           count_with(report, "verdict", "unknown"), facts_in_words(report));
}

static const char *outcome(const json_t *report)
{
    if (is_allowed(report))
        return "passed";
    return text_equal(member_text(report, "verdict"), "unknown") ? "could not decide" : "failed";
}

static void print_ending(const json_t *report, gboolean approved)
{
    g_autofree char *counts = tally(report);
    print_line("%s %s: %s", approved ? "The lock is written, and the gate" : "The gate",
               outcome(report), counts);
    if (count_with(report, "verdict", "review") > 0)
        print_line("If these are what you want, run `assay approve` and commit the lock.");
    if (count_with(report, "verdict", "deny") > 0)
        print_line("No approval settles a denial: mend it, remove it, or waive it in the policy.");
}

void gate_report_print(const json_t *report, gboolean approved, gboolean shows_all)
{
    json_t *item;
    size_t i;
    json_array_foreach(member_get(report, "items"), i, item) {
        const char *pin = member_text(item, "pin");
        gboolean is_pinned_now = member_is_true(item, "approved") && !text_equal(pin, "unchanged");
        g_autoptr(GPtrArray) lines = detail_lines(item, is_pinned_now || shows_all);
        if (!shows_all && !is_pinned_now && lines->len == 0)
            continue;
        print_line("%-7s  %s %s (%s)",
                   is_pinned_now && is_allowed(item) ? "pinned" : member_text(item, "verdict"),
                   member_text(item, "kind"), member_text(item, "key"), pin);
        for (guint j = 0; j < lines->len; j++)
            print_line("         %s", (const char *)lines->pdata[j]);
    }
    json_array_foreach(member_get(report, "removed"), i, item)
        print_line("%-7s  %s is no longer used", approved ? "dropped" : "note",
                   json_string_value(item));
    print_ending(report, approved);
}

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

static void append_details(GString *out, const json_t *item)
{
    g_autoptr(GPtrArray) lines = detail_lines(item, FALSE);
    if (lines->len == 0)
        return;
    g_string_append_printf(out, "\n### %s: ", member_text(item, "verdict"));
    append_code(out, member_text(item, "key"), FALSE);
    g_string_append(out, "\n\n");
    for (guint i = 0; i < lines->len && out->len < MAX_MARKDOWN_BYTES; i++) {
        g_string_append(out, "- ");
        append_code(out, lines->pdata[i], FALSE);
        g_string_append_c(out, '\n');
    }
}

char *gate_report_markdown(const json_t *report)
{
    g_autofree char *counts = tally(report);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "## Assay: the gate %s\n\nIn all: %s\n", outcome(report), counts);
    if (!is_allowed(report))
        g_string_append(out, "\n| Verdict | Kind | What | Pin |\n|---|---|---|---|\n");
    json_t *item;
    size_t i;
    json_array_foreach(member_get(report, "items"), i, item) {
        if (is_allowed(item) || out->len >= MAX_MARKDOWN_BYTES)
            continue;
        g_string_append_printf(out, "| %s | %s | ", member_text(item, "verdict"),
                               member_text(item, "kind"));
        append_code(out, member_text(item, "key"), TRUE);
        g_string_append_printf(out, " | %s |\n", member_text(item, "pin"));
    }
    json_array_foreach(member_get(report, "items"), i, item)
        if (out->len < MAX_MARKDOWN_BYTES)
            append_details(out, item);
    if (out->len >= MAX_MARKDOWN_BYTES)
        g_string_append(out, "\nThe rest is left out; `assay gate` prints it all.\n");
    return g_string_free(out, FALSE);
}

static void add_reason(Sarif *sarif, const json_t *item, const json_t *reason, const char *path)
{
    const char *code = member_text(reason, "code");
    g_autofree char *rule = g_strconcat("gate/", code, NULL);
    g_autofree char *summary = g_strdelimit(g_strconcat("Assay gate: ", code, NULL), "_", ' ');
    g_autoptr(GString) message = g_string_new(NULL);
    g_string_printf(message, "%s %s: %s", member_text(item, "kind"), member_text(item, "name"),
                    member_text(reason, "message"));
    const json_t *changes = text_equal(code, "changed") ? member_get(item, "changes") : NULL;
    for (size_t i = 0; i < json_array_size(changes); i++)
        g_string_append_printf(message, "\n%s", member_text(json_array_get(changes, i), "text"));
    g_autofree char *subject =
        g_strjoin(" ", member_text(item, "name"), member_text(reason, "about"), NULL);
    Finding finding = {
        .rule = rule,
        .severity =
            text_equal(member_text(reason, "verdict"), "deny") ? SEVERITY_CRITICAL : SEVERITY_HIGH,
        .category = (char *)"gate",
        .line = (guint)member_integer(item, "line", 1),
        .excerpt = subject,
        .message = summary,
        .waiver = (char *)member_text(member_get(reason, "waiver"), "reason"),
    };
    sarif_add_rule(sarif, &finding);
    finding.message = message->str;
    sarif_add_finding(sarif, &finding, path, NULL);
}

static void add_skill_findings(Sarif *sarif, const json_t *item, const char *folder)
{
    g_autoptr(GPtrArray) findings = findings_from_json(member_get(item, "findings"));
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        g_autofree char *path =
            g_build_filename(folder, member_text(item, "key"), finding->file, NULL);
        sarif_add_finding(sarif, finding, path, NULL);
    }
}

char *gate_report_sarif(const json_t *report, const char *folder)
{
    g_autoptr(Sarif) sarif = sarif_new();
    json_t *item, *reason;
    size_t i, j;
    json_array_foreach(member_get(report, "items"), i, item) {
        g_autofree char *path = g_build_filename(folder, member_text(item, "file"), NULL);
        json_array_foreach(member_get(item, "reasons"), j, reason) {
            if (text_equal(member_text(reason, "verdict"), "unknown"))
                sarif_add_failure(sarif, member_text(item, "key"), member_text(reason, "message"));
            else if (!is_allowed(reason) || member_get(reason, "waiver"))
                add_reason(sarif, item, reason, path);
        }
        if (!is_allowed(item) && text_equal(member_text(item, "kind"), "skill"))
            add_skill_findings(sarif, item, folder);
    }
    g_autoptr(json_t) document = sarif_document(sarif);
    g_autofree char *text = json_write(document, JSON_STYLE_PRETTY);
    return g_strconcat(text, "\n", NULL);
}
