#include "app/gate/gate.h"

#include "app/gate/reporting.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/gate/options.h"
#include "cli/gate/reports.h"
#include "cli/output.h"

static GateRequest request_of(const Invocation *call)
{
    return (GateRequest){
        .folder = call->argument_count > 0 ? call->arguments[0] : ".",
        .lock_path = option_text(call, "lock"),
        .policy_path = option_text(call, "policy"),
        .excluded = option_list(call, "exclude"),
        .sent = option_list(call, "send"),
        .facts = facts_choice_of(call),
        .exact_versions = option_flag(call, "exact-versions"),
    };
}

static ExitStatus status_of(const Report *report)
{
    PolicyVerdict verdict = report_verdict(report);
    if (verdict == POLICY_ALLOW)
        return EXIT_DONE;
    return verdict == POLICY_UNKNOWN ? EXIT_UNDECIDED : EXIT_CHECK_SAID_NO;
}

/* An approval must see what this run saw, so advice repeats the options that decide that. */
static char *approve_command_line(const Invocation *call)
{
    static const char *const valued[] = {"data", "set",    "encoding", "registry", "export",
                                         "key",  "policy", "lock",     "send",     "exclude"};
    GString *line = g_string_new("assay approve");
    g_autofree char *folder = call->argument_count > 0 ? word_quote(call->arguments[0]) : NULL;
    if (folder)
        g_string_append_printf(line, " %s%s", *call->arguments[0] == '-' ? "./" : "", folder);
    for (size_t i = 0; i < G_N_ELEMENTS(valued); i++) {
        const json_t *values = option_list(call, valued[i]);
        for (size_t j = 0; j < json_array_size(values); j++) {
            const char *value = json_string_value(json_array_get(values, j));
            g_autofree char *quoted = word_quote(value);
            /* A setting may hold a password. */
            if (!text_equal(valued[i], "set") || !strchr(value, '@'))
                g_string_append_printf(line, " --%s %s", valued[i], quoted);
        }
    }
    g_string_append(line, option_flag(call, "lock-only") ? " --lock-only" : "");
    return g_string_free(g_string_append(line, option_flag(call, "offline") ? " --offline" : ""),
                         FALSE);
}

/* NULL where there is nobody to ask. */
static char *request_command_line(const Invocation *call, const Report *report)
{
    const char *option = option_text(call, "registry") ? "registry" : "data";
    g_autofree char *place =
        option_text(call, option) ? word_quote(option_text(call, option)) : NULL;
    if (!text_equal(report->facts, facts_source_name(FACTS_FROM_REGISTRY)) &&
        !text_equal(report->facts, facts_source_name(FACTS_FROM_DATA)))
        return NULL;
    return place ? g_strdup_printf("assay request --%s %s", option, place)
                 : g_strdup("assay request");
}

static void print_report(const Invocation *call, const Report *report, gboolean has_approved)
{
    g_autoptr(json_t) document = call->json ? gate_report_json(report, has_approved) : NULL;
    g_autofree char *command = approve_command_line(call);
    g_autofree char *asking = request_command_line(call, report);
    if (document)
        print_json(document);
    else
        gate_report_print(report,
                          &(TextOptions){has_approved, option_flag(call, "all"), command, asking});
}

static ExitStatus approve(Invocation *call, GError **error)
{
    GateRequest request = request_of(call);
    request.approves = TRUE;
    request.only = option_list(call, "only");
    request.accepted = option_list(call, "accept");
    request.reason = option_text(call, "reason");
    request.left_out = option_list(call, "leave-out");
    request.writes_versions = option_flag(call, "write-versions");
    g_autofree char *reason = text_trim(request.reason ? request.reason : "");
    if (request.accepted && !*reason)
        return fail_command(error, ERROR_INPUT,
                            "--accept needs --reason, which the lock shows to its reviewers");
    g_autoptr(Gate) run = gate_run(call->app, &request, error);
    if (!run)
        return EXIT_WITH_ERROR;
    print_report(call, run->report, TRUE);
    return status_of(run->report);
}

/* To the file that `option` names, if it is given. */
static gboolean save(const Invocation *call, const char *text, const char *option, GError **error)
{
    const char *path = option_text(call, option);
    return !path || file_replace(path, text, -1, 0644, error);
}

static ExitStatus gate(Invocation *call, GError **error)
{
    int formats = call->json + option_flag(call, "sarif") + option_flag(call, "markdown");
    if (formats > 1)
        return fail_command(error, ERROR_INPUT,
                            "choose one of --json, --sarif and --markdown; --sarif-file and "
                            "--markdown-file write the others");
    GateRequest request = request_of(call);
    request.tools_from_registry = option_flag(call, "tools-from-registry");
    const char *name = option_text(call, "report");
    g_autoptr(Gate) run =
        !name || reporting_check(&request, error) ? gate_run(call->app, &request, error) : NULL;
    if (!run)
        return EXIT_WITH_ERROR;
    const Report *report = run->report;
    if (call->json || formats == 0)
        print_report(call, report, FALSE);
    g_autofree char *sarif = option_flag(call, "sarif") || option_text(call, "sarif-file")
                                 ? gate_report_sarif(report, request.folder)
                                 : NULL;
    g_autofree char *markdown = option_flag(call, "markdown") || option_text(call, "markdown-file")
                                    ? gate_report_markdown(report)
                                    : NULL;
    if (option_flag(call, "sarif"))
        print_json_text(sarif);
    if (option_flag(call, "markdown"))
        fputs(markdown, stdout);
    if (!save(call, sarif, "sarif-file", error) || !save(call, markdown, "markdown-file", error))
        return EXIT_WITH_ERROR;
    /* A failure to report must not hide a refusal. */
    g_autoptr(GError) unsent = NULL;
    if (name && !reporting_send(run, name, &unsent))
        app_notice(call->app, "%s", unsent->message);
    return unsent && status_of(report) == EXIT_DONE ? EXIT_UNDECIDED : status_of(report);
}

// clang-format off
#define SHARED_OPTIONS \
    FACTS_OPTIONS, \
    {"policy", "FILE", "The policy, in place of the project's assay-policy.ini"}, \
    {"lock", "FILE", "The lock, in place of the project's assay.lock"}, \
    {"send", "NAME=ORIGIN", "Let a configuration send this variable there; may be repeated"}, \
    {"exclude", "PATTERN", "Leave out a path within the project; may be repeated"}, \
    {"exact-versions", NULL, "Deny whatever fetches a package without an exact version"}, \
    {"all", NULL, "Show what passed too"}
// clang-format on

static const Option approve_options[] = {
    {"only", "NAME", "Pin this and leave the other pins as they are; may be repeated"},
    {"accept", "NAME",
     "Pin this in spite of a high finding or advisory, or unlisted tools; may be repeated"},
    {"reason", "TEXT", "Why it is accepted; the lock records it"},
    {"write-versions", NULL, "First write the exact version over each tag and range"},
    {"leave-out", "PATH",
     "Add a path that no agent uses to the policy's exclusions; may be repeated"},
    SHARED_OPTIONS,
    {0},
};

static const Option gate_options[] = {
    SHARED_OPTIONS,
    REPORT_OPTION,
    {"tools-from-registry", NULL, "Compare tools with the registry's last look; call no server"},
    {"sarif", NULL, "Print SARIF 2.1.0, for code scanning"},
    {"markdown", NULL, "Print a summary in Markdown"},
    {"sarif-file", "FILE", "Write SARIF as well"},
    {"markdown-file", "FILE", "Write the summary as well"},
    {0},
};

const Command approve_command = {
    .name = "approve",
    .group = GROUP_CHECK,
    .data = DATA_NONE,
    .usage = "[DIR]",
    .max_arguments = 1,
    .summary = "Pin what a project's agents will run in assay.lock",
    .details =
        "Pins MCP servers, skills, hooks, plugins, settings and agent packages, with the code\n"
        "behind them. Asks remote servers for their tools and reads the releases of packaged\n"
        "ones, but starts no program and writes no secret. Exits 1 if something is denied or\n"
        "needs --accept, and 3 if something could not be read; its earlier pin is then kept.\n"
        "\n"
        "  assay approve\n"
        "  assay approve --accept deploy --reason 'It installs our own CLI'\n"
        "  assay approve --only tickets --send TICKETS_TOKEN=https://mcp.example.com",
    .options = approve_options,
    .run = approve,
};

const Command gate_command = {
    .name = "gate",
    .group = GROUP_CHECK,
    .data = DATA_NONE,
    .usage = "[DIR]",
    .max_arguments = 1,
    .summary = "Check what a project uses against assay.lock and its policy",
    .details = "Exits 1 when something is new, changed or denied, and otherwise 3 when something\n"
               "could not be checked. Starts no program. Facts come from --registry or --export,\n"
               "or else from the data folder. Only the default one may be without a registry.\n"
               "\n"
               "  assay gate\n"
               "  assay gate --registry https://assay.example.com --sarif-file assay.sarif\n"
               "  assay gate --offline --export site --key assay.pem --tools-from-registry",
    .options = gate_options,
    .run = gate,
};
