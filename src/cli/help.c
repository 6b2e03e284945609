#include "cli/help.h"

#include "cli/arguments.h"
#include "cli/output.h"

#include <stdio.h>

const char *const group_titles[GROUP_COUNT] = {
    [GROUP_READ] = "Look things up",
    [GROUP_CHECK] = "Check something",
    [GROUP_ADD] = "Bring in entries and evidence",
    [GROUP_DECIDE] = "Decide",
    [GROUP_REVIEW] = "Review",
    [GROUP_OPERATE] = "Publish and run",
};

static void print_options(const char *title, const Option *options)
{
    if (!options)
        return;
    printf("\n%s:\n", title);
    g_autoptr(Table) table = table_new("|");
    for (const Option *option = options; option->name; option++) {
        table_cell_printf(table, "  --%s %s", option->name, option->value ? option->value : "");
        table_cell(table, option->summary);
    }
    table_print(table);
}

void help_print_overview(const char *family)
{
    if (family)
        printf("Usage: assay %s COMMAND ...\n", family);
    else
        puts("Assay, a trust registry for AI agents, MCP servers and agent skills.\n\n"
             "Usage: assay [OPTION]... COMMAND [ARGUMENT]...");

    for (size_t group = 0; group < G_N_ELEMENTS(group_titles); group++) {
        const char *title = group_titles[group];
        for (const Command *const *command = commands; *command; command++) {
            if ((*command)->group != group || (family && !command_is_in_family(*command, family)))
                continue;
            if (title)
                printf("\n%s:\n", g_steal_pointer(&title));
            printf("  %-22s  %s\n", (*command)->name, (*command)->summary);
        }
    }
    print_options("Options for every command", global_options);
    puts("\nExit status: 0 done; 1 the check said no; 2 bad usage or input; 3 could not finish or "
         "decide.\n"
         "`assay COMMAND --help` tells more of each.");
}

char *help_usage(const Command *command)
{
    GString *usage = g_string_new(NULL);
    g_string_printf(usage, "assay %s", command->name);
    if (command->usage && *command->usage)
        g_string_append_printf(usage, " %s", command->usage);
    for (const Option *option = command->options; option && option->name; option++)
        if (option->is_required)
            g_string_append_printf(usage, " --%s%s%s", option->name, option->value ? " " : "",
                                   option->value ? option->value : "");
    return g_string_free(usage, FALSE);
}

void help_print_command(const Command *command)
{
    g_autofree char *usage = help_usage(command);
    printf("Usage: %s [OPTION]...\n\n%s.\n", usage, command->summary);
    if (command->details)
        printf("\n%s%s", command->details, g_str_has_suffix(command->details, "\n") ? "" : "\n");
    print_options("Options", command->options);
    print_options("Options for every command", global_options);
}
