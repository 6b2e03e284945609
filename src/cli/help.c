#include "cli/help.h"

#include "cli/arguments.h"
#include "cli/output.h"

#include <stdio.h>

#define USAGE "Usage: assay [OPTION]... COMMAND [ARGUMENT]..."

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

static void print_closing(void)
{
    print_options("Options for every command", global_options);
    puts("\nExit status: 0 done; 1 the check said no; 2 bad usage or input; 3 could not finish or "
         "decide.");
}

void help_print_overview(void)
{
    static const struct {
        const char *title;
        const char *names[10];
    } readers[] = {
        {"Vet and pin what your team runs",
         {"inspect", "scan", "lookup", "approve", "gate", "guard"}},
        {"Decide once for a company", {"inventory", "allow", "block", "uses", "allowlist"}},
        {"Run a registry",
         {"import", "sync", "refresh", "serve", "search", "show", "status", "backup"}},
        {"Publish an agent, a server or a skill", {"verify", "submit", "explain"}},
    };
    puts("Assay, a trust registry for AI agents, MCP servers and agent skills.\n\n" USAGE);
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        printf("\n%s:\n", readers[i].title);
        for (const char *const *name = readers[i].names; *name; name++)
            printf("  %-9s  %s\n", *name, command_named(*name)->summary);
    }
    print_closing();
    puts("`assay commands` lists every command, and `assay COMMAND --help` tells more of one.");
}

void help_print_commands(const char *family)
{
    if (family)
        printf("Usage: assay %s COMMAND ...\n", family);
    else
        puts(USAGE);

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
    print_closing();
    puts("`assay COMMAND --help` tells more of each.");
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

static ExitStatus run(Invocation *call, G_GNUC_UNUSED GError **error)
{
    if (!call->json) {
        help_print_commands(NULL);
        return EXIT_DONE;
    }
    g_autoptr(json_t) list = json_array();
    for (const Command *const *command = commands; *command; command++)
        json_array_append_new(list, json_pack("{s:s, s:s, s:s}", "name", (*command)->name, "group",
                                              group_titles[(*command)->group], "summary",
                                              (*command)->summary));
    g_autoptr(json_t) document = json_pack("{s:O}", "commands", list);
    print_json(document);
    return EXIT_DONE;
}

const Command commands_command = {
    .name = "commands",
    .group = GROUP_OPERATE,
    .data = DATA_NONE,
    .summary = "List every command",
    .run = run,
};
