#include "app/gate/reporting.h"
#include "cli/gate/options.h"
#include "cli/gate/reports.h"
#include "cli/output.h"

static const char *main_code(const Item *item)
{
    const char *code = NULL;
    for (guint i = item->reasons->len; i-- > 0;) {
        const Reason *reason = &g_array_index(item->reasons, Reason, i);
        if (reason->verdict != POLICY_ALLOW || reason->why == WHY_ALLOWED)
            code = reason->why == WHY_UNREADABLE || item->kind == ITEM_REGISTRY
                       ? reason->message
                       : why_definitions[reason->why].code;
    }
    return code;
}

static void print_table(const Report *report)
{
    g_autoptr(Table) table = table_new("Kind|Name|Verdict|Reason|What|Where");
    for (guint i = 0; i < report->items->len; i++) {
        const Item *item = report->items->pdata[i];
        g_autofree char *digest =
            item->digest ? g_strdup_printf("sha256:%.12s…", item->digest) : NULL;
        table_cell(table, item_kinds[item->kind].name);
        table_cell(table, item->name);
        table_cell(table, policy_verdict_name(reasons_verdict(item->reasons)));
        table_cell(table, main_code(item));
        table_cell(table, item->url ? item->url : item->purl ? item->purl : digest);
        if (item->places->len > 1)
            table_cell_printf(table, "%s and %u more", item_place(item)->file,
                              item->places->len - 1);
        else
            table_cell(table, item_place(item)->file);
    }
    if (report->items->len > 0)
        table_print(table);
    else
        print_line("No server, skill, plugin, hook or agent package was found.");
}

/* An excerpt could quote a secret, and there are no pins to differ from. */
static json_t *inventory_json(const Report *report)
{
    json_t *document = gate_report_json(report, FALSE), *item;
    json_object_del(document, "removed");
    size_t i;
    json_array_foreach(member_get(document, "items"), i, item) {
        const char *const unwanted[] = {"pin", "changes", "findings"};
        for (size_t k = 0; k < G_N_ELEMENTS(unwanted); k++)
            json_object_del(item, unwanted[k]);
        for (size_t k = 0; k < json_array_size(member_get(item, "places")); k++)
            json_object_del(json_array_get(member_get(item, "places"), k), "pin");
    }
    return document;
}

static gboolean is_whole(const Report *report)
{
    for (guint i = 0; i < report->items->len; i++)
        if (((const Item *)report->items->pdata[i])->kind >= ITEM_PINNED_KINDS)
            return FALSE;
    return TRUE;
}

static ExitStatus run(Invocation *call, GError **error)
{
    const char *usual = option_flag(call, "home") ? g_get_home_dir() : ".";
    const char *name = option_text(call, "report");
    GateRequest request = {
        .folder = call->argument_count > 0 ? call->arguments[0] : usual,
        .excluded = option_list(call, "exclude"),
        .facts = facts_choice_of(call),
        .only_lists = TRUE,
        .is_home = option_flag(call, "home"),
    };
    g_autoptr(Gate) gate =
        !name || reporting_check(&request, error) ? gate_run(call->app, &request, error) : NULL;
    if (!gate)
        return EXIT_WITH_ERROR;
    g_autofree char *folder = g_path_get_basename(gate->project->tree->root);
    g_autoptr(json_t) document =
        option_flag(call, "cyclonedx")
            ? gate_report_cyclonedx(gate->report, name ? name : folder, app_now(call->app))
        : call->json ? inventory_json(gate->report)
                     : NULL;
    if (document)
        print_json(document);
    else
        print_table(gate->report);
    if (name && !reporting_send(gate, name, error))
        return EXIT_WITH_ERROR;
    return is_whole(gate->report) ? EXIT_DONE : EXIT_UNDECIDED;
}

const Command inventory_command = {
    .name = "inventory",
    .group = GROUP_CHECK,
    .data = DATA_NONE,
    .usage = "[DIR]",
    .max_arguments = 1,
    .summary = "List what a project or a person's machine uses, with a verdict for each",
    .details =
        "Starts no program, contacts no MCP server and shows no secret. Exits 0 whatever the\n"
        "verdicts, and 3 if a file or the registry could not be read.\n"
        "\n"
        "  assay inventory --cyclonedx > bom.json\n"
        "  assay inventory --home --registry https://assay.example.com --report "
        "\"$USER@$HOSTNAME\"",
    .options =
        (const Option[]){
            {"home", NULL, "DIR is a home folder (default: yours); read only the clients' places"},
            {"cyclonedx", NULL, "Print CycloneDX 1.6"},
            REPORT_OPTION,
            FACTS_OPTIONS,
            {"exclude", "PATTERN", "Leave out a path within DIR; may be repeated"},
            {0},
        },
    .run = run,
};
