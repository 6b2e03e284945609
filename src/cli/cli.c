#include "cli/cli.h"

#include "base/encoding.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/help.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char *from_environment(const char *name)
{
    const char *value = g_getenv(name);
    return text_is_empty(value) ? NULL : value;
}

static gboolean apply_settings(const Invocation *call, GError **error)
{
    const json_t *assignments = option_list(call, "set");
    for (size_t i = 0; i < json_array_size(assignments); i++) {
        g_auto(GStrv) sides = g_strsplit(json_string_value(json_array_get(assignments, i)), "=", 2);
        if (g_strv_length(sides) != 2)
            return fail(error, ERROR_INPUT, "--set takes KEY=VALUE");
        if (!settings_set(call->app->settings, g_strstrip(sides[0]), g_strstrip(sides[1]), error))
            return FALSE;
    }
    return TRUE;
}

static gboolean apply_global_options(const Invocation *call, const Command *command, GError **error)
{
    App *app = call->app;
    const char *offline = from_environment("ASSAY_OFFLINE");
    app->offline = option_flag(call, "offline") ||
                   (offline && !text_equal(offline, "0") && !text_equal(offline, "false"));

    const char *by = option_text(call, "by");
    if (by) {
        g_free(app->operator_name);
        app->operator_name = text_trim(by);
        if (!*app->operator_name)
            return fail(error, ERROR_INPUT, "--by needs a name");
    }
    app->encoding = option_text(call, "encoding");
    if (app->encoding && !encoding_is_known(app->encoding))
        return fail(error, ERROR_INPUT,
                    "--encoding: '%s' is not known; `iconv --list` gives the names", app->encoding);
    const char *as_of = option_text(call, "as-of");
    if (as_of && command->data == DATA_WRITE)
        return fail(error, ERROR_INPUT,
                    "--as-of is for commands that only read; %s writes, and nothing is written "
                    "with a false time",
                    command->name);
    if (as_of && !instant_parse(as_of, &app->as_of))
        return fail(error, ERROR_INPUT,
                    "--as-of: '%s' is not a time such as 2026-05-26 or 2026-05-26T10:35:00Z",
                    as_of);
    return apply_settings(call, error);
}

static gboolean open_registry(App *app, const Command *command, GError **error)
{
    if (command->data == DATA_NONE)
        return TRUE;
    if (command->without_registry == MAKES_REGISTRY)
        return app_open_store(app, error);
    g_autoptr(GError) cause = NULL;
    if (app_open_existing_store(app, &cause))
        return TRUE;
    if (command->without_registry == REFUSES || error_code(cause) != ERROR_NOT_FOUND) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    app_notice(app, "%s", cause->message);
    return (app->store = store_open("", error)) != NULL;
}

static ExitStatus run_command(const CommandLine *line, Console *console, GError **error)
{
    Invocation call = {
        .name = line->command->name,
        .json = member_get(line->options, "json") != NULL,
        .arguments = (char **)line->arguments->pdata,
        .argument_count = (int)line->arguments->len - 1,
        .options = line->options,
    };
    if (!command_line_check(line, error))
        return EXIT_WITH_ERROR;
    const char *data = option_text(&call, "data");
    if (data && !*data)
        return fail_command(error, ERROR_INPUT, "--data needs a folder");
    g_autoptr(App) app = call.app = app_new(data ? data : from_environment("ASSAY_DATA"),
                                            from_environment("ASSAY_DATABASE_URL"), error);
    if (!app || !apply_global_options(&call, line->command, error))
        return EXIT_WITH_ERROR;
    app->reporter = console_reporter(console);
    if (!open_registry(app, line->command, error))
        return EXIT_WITH_ERROR;
    return line->command->run(&call, error);
}

static ExitStatus dispatch(char **words, Console *console, GError **error)
{
    g_auto(CommandLine) line = {0};
    if (!command_line_parse(&line, words, error))
        return EXIT_WITH_ERROR;
    gboolean wants_help = member_get(line.options, "help") != NULL;
    if (line.command && !wants_help)
        return run_command(&line, console, error);

    if (line.command)
        help_print_command(line.command);
    else if (member_get(line.options, "version"))
        puts("assay " ASSAY_VERSION);
    else if (line.family)
        help_print_commands(line.family);
    else
        help_print_overview();
    return wants_help || member_get(line.options, "version") ? EXIT_DONE : EXIT_BAD_INPUT;
}

int cli_run(char **words)
{
    g_auto(Console) console;
    console_init(&console);
    g_autoptr(GError) error = NULL;
    ExitStatus status = dispatch(words, &console, &error);
    /* A reader that has seen enough, such as head, is no failure. */
    if (!error && (fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE)
        g_set_error(&error, ASSAY_ERROR, ERROR_UNAVAILABLE, "cannot write the output: %s",
                    g_strerror(errno));
    if (!error)
        return status == EXIT_WITH_ERROR ? EXIT_UNDECIDED : (int)status;

    console_say(&console, error->message);
    ErrorCode code = error_code(error);
    return code == ERROR_UNAVAILABLE || code == ERROR_LIMITED ? EXIT_UNDECIDED : EXIT_BAD_INPUT;
}
