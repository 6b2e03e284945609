#include "cli/gate/reports.h"

#include "base/json_write.h"
#include "formats/sarif.h"

static char *message_of(const Item *item, const Reason *reason)
{
    GString *message = g_string_new(NULL);
    g_string_printf(message, "%s %s: %s", item_kinds[item->kind].name, item->name, reason->message);
    for (guint i = 0; reason->why == WHY_CHANGED && i < item->changes->len; i++) {
        const Change *change = item->changes->pdata[i];
        g_string_append_printf(message, "\n%s", change->text);
        for (guint j = 0; j < change->lines->len; j++)
            g_string_append_printf(message, "\n%s", (const char *)change->lines->pdata[j]);
    }
    return g_string_free(message, FALSE);
}

/* At the place that is furthest from its pin. */
static void add_reason(Sarif *sarif, const Item *item, const Reason *reason, const char *folder)
{
    const Place *place = item_place(item);
    while (place->state != item->state)
        place++;
    const char *code = why_definitions[reason->why].code;
    g_autofree char *rule = g_strconcat("gate/", code, NULL);
    g_autofree char *summary = g_strdelimit(g_strconcat("Assay gate: ", code, NULL), "_", ' ');
    g_autofree char *subject =
        g_strjoin(" ", place->key, reason->about ? reason->about : "", reason->target, NULL);
    g_autofree char *message = message_of(item, reason),
                    *path = g_build_filename(folder, place->file, NULL);
    Finding finding = {
        .rule = rule,
        .severity = reason->verdict == POLICY_DENY ? SEVERITY_CRITICAL : SEVERITY_HIGH,
        .category = (char *)"gate",
        .line = place->line,
        .excerpt = subject,
        .message = summary,
    };
    sarif_add_rule(sarif, &finding);
    finding.message = message;
    sarif_add_finding(sarif, &finding, path, NULL);
}

/* A finding in a tool list has no file, and is told by its reason. */
static void add_findings(Sarif *sarif, const Item *item, const char *folder)
{
    for (guint i = 0; i < item->findings->len; i++) {
        const Finding *finding = item->findings->pdata[i];
        gboolean is_in_skill = item->kind == ITEM_SKILL && *finding->file != '/';
        g_autofree char *path =
            g_build_filename(folder, is_in_skill ? item_place(item)->key : "", finding->file, NULL);
        /* One in a server's tools or in a release has no place in the project. */
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            sarif_add_finding(sarif, finding, path, NULL);
    }
}

char *gate_report_sarif(const Report *report, const char *folder)
{
    g_autoptr(Sarif) sarif = sarif_new();
    for (guint i = 0; i < report->items->len; i++) {
        const Item *item = report->items->pdata[i];
        for (guint j = 0; j < item->reasons->len; j++) {
            const Reason *reason = &g_array_index(item->reasons, Reason, j);
            if (reason->verdict == POLICY_UNKNOWN)
                sarif_add_failure(sarif, item_place(item)->key, reason->message);
            else if (reason->verdict != POLICY_ALLOW)
                add_reason(sarif, item, reason, folder);
        }
        if (reasons_verdict(item->reasons) != POLICY_ALLOW)
            add_findings(sarif, item, folder);
    }
    g_autoptr(json_t) document = sarif_document(sarif);
    g_autofree char *text = json_write(document, JSON_STYLE_PRETTY);
    return g_strconcat(text, "\n", NULL);
}
