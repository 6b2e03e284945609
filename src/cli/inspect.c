#include "app/find.h"
#include "app/register/history.h"
#include "app/register/inspection.h"
#include "base/file.h"
#include "base/json_write.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/inspect_package.h"
#include "cli/inspect_report.h"
#include "cli/output.h"
#include "cli/target_options.h"
#include "collect/mcp/survey.h"
#include "formats/mcp/capture.h"

#include <string.h>

static json_t *survey_program(const Invocation *call, GError **error)
{
    if (call->argument_count == 0)
        return fail_null(error, ERROR_INPUT, "name the program: assay inspect --run -- COMMAND");
    g_auto(GStrv) environment = option_environment(call, error);
    McpTarget target = inspection_target(call->app->settings);
    target.command = (const char *const *)call->arguments;
    target.environment = (const char *const *)environment;
    return environment ? mcp_survey(&target, error) : NULL;
}

static json_t *survey_url(const Invocation *call, const char *url, GError **error)
{
    if (!text_is_web_url(url))
        return fail_null(error, ERROR_INPUT,
                         "the URL must be http or https, with a host and without credentials");
    g_auto(GStrv) headers = option_headers(call, error);
    g_autoptr(NetClient) net = net_client_new(call->app->settings, call->app->offline);
    McpTarget target = inspection_target(call->app->settings);
    target.url = url;
    target.net = net;
    target.headers = (const char *const *)headers;
    return headers ? mcp_survey(&target, error) : NULL;
}

static json_t *survey_target(const Invocation *call, const Entry *entry, GError **error)
{
    if (option_list(call, option_flag(call, "run") ? "header" : "env"))
        return fail_null(error, ERROR_INPUT, "--env goes with --run, and --header with a URL");
    if (option_flag(call, "run"))
        return survey_program(call, error);
    if (call->argument_count > 1)
        return fail_null(error, ERROR_INPUT,
                         "give one URL or file; to start a program, use --run -- COMMAND");
    const char *target = call->arguments[0];
    if (!target && entry)
        target = entry_claim(entry, "endpoint");
    if (!target && entry)
        return fail_null(error, ERROR_INPUT,
                         "%s declares no endpoint; give a URL, a file, or --run -- COMMAND",
                         entry->id);
    if (!target)
        return fail_null(error, ERROR_INPUT, "give a URL, a file, or --run -- COMMAND");
    if (strstr(target, "://"))
        return survey_url(call, target, error);
    return inspect_check_file_target(target, error)
               ? capture_read(target, call->app->encoding, error)
               : NULL;
}

static Entry *entry_to_record(const Invocation *call, GError **error)
{
    if (call->app->as_of != INSTANT_UNKNOWN)
        return fail_null(error, ERROR_INPUT, "--record writes, so it cannot be used with --as-of");
    if (!app_open_store(call->app, error))
        return NULL;
    g_autoptr(Entry) entry = find_entry(call->app, option_text(call, "record"), error);
    if (entry && text_equal(entry_kind(entry), KIND_SKILL))
        return fail_null(error, ERROR_INPUT, "%s is a skill, not an MCP server", entry->id);
    return g_steal_pointer(&entry);
}

static gboolean record(App *app, const char *id, const json_t *inspection, GError **error)
{
    if (!member_get(inspection, "reachability")) {
        app_notice(app, "Nothing was learnt of the server, so nothing is recorded.");
        return TRUE;
    }
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(Entry) entry = transaction ? find_entry(app, id, error) : NULL;
    if (!entry || !inspection_record(app, entry, inspection, app->operator_name, error) ||
        !transaction_commit(transaction, error))
        return FALSE;
    app_notice(app, "Recorded for %s.", id);
    return TRUE;
}

static gboolean save_capture(const Invocation *call, const json_t *survey, GError **error)
{
    const char *path = option_text(call, "save");
    if (!member_is_true(survey, "complete")) {
        app_notice(call->app, "The tool list is not whole, so %s is not written.", path);
        return TRUE;
    }
    g_autoptr(json_t) capture = capture_of_survey(survey);
    g_autoptr(GString) text = g_string_new(NULL);
    json_append(text, capture, JSON_STYLE_PRETTY);
    g_string_append_c(text, '\n');
    return file_replace(path, text->str, (gssize)text->len, 0644, error);
}

static json_t *read_baseline(const char *path, GError **error)
{
    g_autoptr(json_t) baseline = capture_read(path, NULL, error);
    if (baseline && !member_is_true(baseline, "complete"))
        return fail_null(error, ERROR_INPUT, "%s: %s", path, member_text(baseline, "cause"));
    return g_steal_pointer(&baseline);
}

static void relay_log(const App *app, const char *log)
{
    g_auto(GStrv) lines = g_strsplit(log ? log : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *printable = text_printable(*line);
        if (*printable)
            app_notice(app, "program: %s", printable);
    }
}

static ExitStatus status_of(const json_t *report)
{
    const char *tier = member_text(report, "tier");
    if (text_equal(tier, "dangerous") || json_array_size(member_get(report, "changes")) > 0 ||
        json_array_size(member_get(member_get(report, "behaviour_changes"), "lines")) > 0)
        return EXIT_CHECK_SAID_NO;
    return text_equal(tier, "not_scanned") ? EXIT_UNDECIDED : EXIT_DONE;
}

static json_t *inspect_server(const Invocation *call, const Entry *entry, const json_t *baseline,
                              json_t **survey, json_t **inspection, GError **error)
{
    App *app = call->app;
    g_autoptr(Opinion) opinion = NULL;
    if (!entry && !opinion_open(app, &opinion, error))
        return NULL;
    g_autoptr(Scanner) scanner = scanner_new(app->settings, app_now(app), error);
    if (!scanner || !(*survey = survey_target(call, entry, error)))
        return NULL;
    g_autoptr(Sandbox) sandbox = entry ? sandbox_new(app->settings) : NULL;
    *inspection = sandbox ? inspection_in_sandbox(sandbox, scanner, *survey, error)
                          : inspection_with_opinion(opinion, scanner, *survey);
    return *inspection ? inspect_report_new(*survey, *inspection, entry, baseline) : NULL;
}

static gboolean check_package_options(const Invocation *call, gboolean is_package, GError **error)
{
    if (!is_package)
        return !option_flag(call, "confined") ||
               fail(error, ERROR_INPUT,
                    "--confined goes with a package: a purl, an archive or a folder");
    if (!option_flag(call, "confined") && (call->argument_count > 1 || option_list(call, "env")))
        return fail(error, ERROR_INPUT,
                    "give one package; arguments and --env are for starting it, with --confined");
    return !option_list(call, "header") || fail(error, ERROR_INPUT, "--header goes with a URL");
}

static ExitStatus run(Invocation *call, GError **error)
{
    gboolean is_package = !option_flag(call, "run") && call->arguments[0] &&
                          inspect_target_is_package(call->arguments[0]);
    const char *against = option_text(call, "against");
    gboolean is_against_list =
        against && (!is_package || (!inspect_target_is_package(against) &&
                                    g_file_test(against, G_FILE_TEST_EXISTS)));
    g_autoptr(json_t) baseline = NULL, survey = NULL, inspection = NULL;
    g_autoptr(Entry) entry = NULL;
    if (!check_package_options(call, is_package, error) ||
        (is_against_list && !(baseline = read_baseline(against, error))) ||
        (option_text(call, "record") && !(entry = entry_to_record(call, error))))
        return EXIT_WITH_ERROR;
    g_autoptr(json_t) report =
        is_package ? inspect_package(call, baseline, &survey, &inspection, error)
                   : inspect_server(call, entry, baseline, &survey, &inspection, error);
    if (!report)
        return EXIT_WITH_ERROR;
    relay_log(call->app, member_text(survey, "log"));
    if ((option_text(call, "save") && !save_capture(call, survey, error)) ||
        (entry && !record(call->app, entry->id, inspection, error)))
        return EXIT_WITH_ERROR;
    if (call->json)
        print_json(report);
    else
        inspect_report_print(report);
    return status_of(report);
}

static const Option options[] = {
    {"run", NULL, "Start the program named after -- and inspect it over stdio"},
    {"confined", NULL, "Install the package and start it in a sandbox, for its true tool list"},
    {"env", "NAME[=VALUE]", "Give the program a variable; may be repeated"},
    {"header", "'NAME: VALUE'", "Send a header, such as a token; may be repeated"},
    {"save", "FILE", "Write the tool list to a file"},
    {"against", "FILE|VERSION",
     "Show what differs from a saved list or another release, and exit 1 if anything does"},
    {"record", "ID", "Record the inspection for an entry, whose endpoint is the default target"},
    {0},
};

const Command inspect_command = {
    .name = "inspect",
    .group = GROUP_CHECK,
    .data = DATA_NONE,
    .usage = "URL | FILE | PACKAGE | --run -- COMMAND...",
    .max_arguments = ANY_NUMBER,
    .summary = "Rate an MCP server, a package or a saved tool list",
    .details =
        "Lists the server's tools, prompts and resources, and calls none. Exits 1 when the\n"
        "tier is dangerous, and 3 when it is not_scanned.\n"
        "\n"
        "A PACKAGE is a purl, an archive, an .mcpb bundle or a folder. Its tools and what its\n"
        "code does are read from its files, and none of it is run unless --confined is given.\n"
        "\n"
        "--run starts the program with your rights. It gets PATH, an empty home folder and\n"
        "what --env names, but it is not in a sandbox.\n"
        "\n"
        "  assay inspect https://mcp.example.com/mcp --save tools.json\n"
        "  assay inspect https://mcp.example.com/mcp --against tools.json\n"
        "  assay inspect pkg:npm/@acme/server@1.0.1 --against 1.0.0\n"
        "  assay inspect --confined pkg:pypi/acme-server -- --root /tmp\n"
        "  assay inspect --record files --run -- node server.js /srv/files",
    .options = options,
    .run = run,
};
