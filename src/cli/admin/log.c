#include "cli/admin/log.h"

#include "app/admin/action.h"
#include "cli/output.h"

static gboolean command_log(const Invocation *call, GError **error)
{
    g_autofree char *action = g_strdelimit(g_strdup(call->name), " ", '-');
    g_autofree char *rest = call->argument_count > 1 ? g_strjoinv(", ", call->arguments + 1) : NULL;
    const char *notes = option_text(call, "notes");
    LogLine line = {action, call->arguments[0],
                    option_flag(call, "deny") ? "confirmed false" : rest,
                    notes ? notes : option_text(call, "reason")};
    return log_add(call->app, &(Actor){call->app->operator_name, VIA_COMMAND}, line, NULL, error);
}

gboolean command_commit(const Invocation *call, Transaction *transaction, GError **error)
{
    return command_log(call, error) && transaction_commit(transaction, error);
}

json_t *command_perform(const Invocation *call, const char *action_name, json_t *input,
                        GError **error)
{
    g_autoptr(json_t) given = input;
    member_set_text(given, "reason", option_text(call, "reason"));
    const Action *action = action_find(action_name, error);
    Actor actor = {call->app->operator_name, VIA_COMMAND};
    return action ? action_perform(call->app, &actor, action, given, NULL, error) : NULL;
}

static ExitStatus run(Invocation *call, GError **error)
{
    static const char *const shown[] = {"at",      "operator", "via",   "action",
                                        "subject", "detail",   "reason"};
    gint64 limit = 50;
    g_autoptr(json_t) page = option_integer(call, "limit", 1, 100000, &limit, error)
                                 ? log_page(call->app, call->arguments[0], NULL, (int)limit, error)
                                 : NULL;
    if (!page)
        return EXIT_WITH_ERROR;
    const json_t *lines = member_get(page, "lines");
    g_autoptr(Table) table = table_new("When|Operator|Via|Action|Subject|Detail|Reason");
    for (size_t i = 0; i < json_array_size(lines); i++)
        for (size_t k = 0; k < G_N_ELEMENTS(shown); k++)
            table_cell(table, member_text(json_array_get(lines, i), shown[k]));
    if (call->json)
        print_json(page);
    else if (json_array_size(lines) > 0)
        table_print(table);
    else
        print_line("Nothing is logged.");
    if (member_get(page, "next_cursor"))
        app_notice(call->app, "there are more; --limit shows them");
    return EXIT_DONE;
}

const Command operators_log_command = {
    .name = "operators log",
    .group = GROUP_OPERATE,
    .data = DATA_READ,
    .usage = "[NAME]",
    .max_arguments = 1,
    .summary = "Show what operators have done by console, script or command, newest first",
    .options = (const Option[]){{"limit", "N", "How many lines to show (default: 50)"}, {0}},
    .run = run,
};
