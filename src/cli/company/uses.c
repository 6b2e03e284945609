#include "app/company/uses.h"

#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"

static void print_uses(const json_t *uses)
{
    g_autoptr(Table) table = table_new("Used by|Reporter|Name|File|What|Reported");
    json_t *use;
    size_t i;
    json_array_foreach(uses, i, use) {
        const char *purl = member_text(use, "purl"), *url = member_text(use, "url");
        table_cell(table, member_text(use, "project"));
        table_cell(table, member_text(use, "reporter"));
        table_cell(table, member_text(use, "name"));
        table_cell(table, member_text(use, "file"));
        table_cell(table, purl ? purl : url ? url : member_text(use, "digest"));
        table_cell(table, instant_date(member_instant(use, "reported_at")).text);
    }
    if (json_array_size(uses) > 0)
        table_print(table);
    else
        print_line("No current report has it.");
}

static void print_overview(const json_t *overview)
{
    g_autoptr(Table) table = table_new(">Projects|>Machines|Kind|Target|Verdict|Reason");
    static const char *const shown[] = {"kind", "target", "verdict", "code"};
    json_t *thing;
    size_t i;
    json_array_foreach(member_get(overview, "things"), i, thing) {
        table_cell(table, text_count(member_integer(thing, "projects", 0)).text);
        table_cell(table, text_count(member_integer(thing, "machines", 0)).text);
        for (size_t k = 0; k < G_N_ELEMENTS(shown); k++)
            table_cell(table, member_text(thing, shown[k]));
    }
    if (json_array_size(member_get(overview, "things")) > 0)
        table_print(table);
    gint64 reports = member_integer(overview, "reports", 0);
    if (reports == 0)
        print_line(
            "Nobody has reported yet. `assay gate --report` and `assay inventory --report` do.");
    else
        print_line("Current reports: %s.%s", text_count(reports).text,
                   member_get(overview, "next_cursor") ? " There is more; --limit shows it." : "");
}

static json_t *read_overview(const Invocation *call, GError **error)
{
    UsesFilter filter;
    gint64 limit = 50;
    return uses_filter_parse(option_text(call, "show"), &filter, error) &&
                   option_integer(call, "limit", 1, 1000000, &limit, error)
               ? uses_overview(call->app, filter, NULL, (int)limit, error)
               : NULL;
}

static ExitStatus run(Invocation *call, GError **error)
{
    const char *target = call->arguments[0];
    g_autoptr(json_t) uses = target ? uses_of(call->app, target, error) : NULL;
    g_autoptr(json_t) document = uses     ? json_pack("{s:O}", "uses", uses)
                                 : target ? NULL
                                          : read_overview(call, error);
    if (!document)
        return EXIT_WITH_ERROR;
    if (call->json)
        print_json(document);
    else if (uses)
        print_uses(uses);
    else
        print_overview(document);
    return EXIT_DONE;
}

const Command uses_command = {
    .name = "uses",
    .group = GROUP_READ,
    .data = DATA_READ,
    .without_registry = REFUSES,
    .usage = "[TARGET]",
    .max_arguments = 1,
    .summary = "Say which projects and machines have something, or what is most used",
    .details = "It names everyone whom a block of TARGET would reach, from their latest reports.",
    .options =
        (const Option[]){
            {"show", "WHICH", "Without a target: all, unapproved or denied"},
            {"limit", "N", "Without a target: at most this many things (default: 50)"},
            {0},
        },
    .run = run,
};
