#include "app/find.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"
#include "store/publication_store.h"
#include "view/score_change.h"

static void print_end(const json_t *end)
{
    const char *state = member_text(end, "state");
    print_line("Publication %" G_GINT64_FORMAT ", %s: %s%s%s",
               member_integer(end, "publication", 0), member_text(end, "published_at"),
               state ? state : "not public", member_get(end, "trust") ? ", trust " : "",
               member_get(end, "trust") ? text_tenths(member_number(end, "trust", 0)).text : "");
}

static void print_change(const json_t *change)
{
    print_end(member_get(change, "from"));
    print_end(member_get(change, "to"));
    const json_t *inputs = member_get(change, "inputs");
    if (member_get(change, "change")) {
        print_blank_line();
        print_line("Trust moved by %+.1f%s", member_number(change, "change", 0),
                   json_array_size(inputs) > 0 ? ":" : ".");
    }
    g_autoptr(Table) table = table_new(">|||");
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const json_t *input = json_array_get(inputs, i);
        table_cell_printf(table, "  %+.2f", member_number(input, "change", 0));
        table_cell(table, member_text(input, "dimension"));
        table_cell(table, member_text(input, "label"));
        table_cell_printf(table, "%s -> %s", member_text(input, "from"), member_text(input, "to"));
    }
    table_print(table);

    const json_t *rows = member_get(change, "rows");
    print_blank_line();
    print_line(json_array_size(rows) > 0 ? "Recorded in between:"
                                         : "Nothing was recorded in between.");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        print_line("  row %" G_GINT64_FORMAT ", by %s: %s", member_integer(row, "row", 0),
                   member_text(row, "by"), member_text(row, "summary"));
    }
}

static ExitStatus run(Invocation *call, GError **error)
{
    gint64 numbers[] = {0, PUBLICATION_LATEST};
    for (int i = 1; i < call->argument_count; i++)
        if (!g_ascii_string_to_signed(call->arguments[i], 10, 1, G_MAXINT64, &numbers[i - 1], NULL))
            return fail_command(error, ERROR_INPUT, "'%s' is not the number of a publication",
                                call->arguments[i]);
    g_autoptr(Entry) entry = find_entry(call->app, call->arguments[0], error);
    g_autoptr(json_t) change =
        entry ? score_change(call->app, entry, numbers[0], numbers[1], error) : NULL;
    if (!change)
        return EXIT_WITH_ERROR;
    if (call->json)
        print_json(change);
    else
        print_change(change);
    return EXIT_DONE;
}

const Command diff_command = {
    .name = "diff",
    .group = GROUP_READ,
    .data = DATA_READ,
    .without_registry = REFUSES,
    .usage = "ID [FROM [TO]]",
    .min_arguments = 1,
    .max_arguments = 3,
    .summary = "Say why an entry's score moved between two publications",
    .details = "FROM and TO are publications' numbers. TO is the latest by default, and FROM the\n"
               "one before it.",
    .run = run,
};
