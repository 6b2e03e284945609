#include "app/guard/guard.h"
#include "app/company/remote.h"
#include "app/guard/memory.h"
#include "app/guard/review.h"
#include "app/register/history.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"

static ExitStatus run_guard(Invocation *call, GError **error)
{
    GuardRequest request = {(const char *const *)call->arguments, option_text(call, "against"),
                            option_text(call, "lock"),
                            remote_registry(option_text(call, "registry")),
                            option_list(call, "key")};
    GuardOutcome outcome = {0};
    if (!guard_run(call->app, &request, &outcome, error))
        return EXIT_WITH_ERROR;
    g_autofree char *refusal = outcome.refusal;
    if (!refusal)
        return (ExitStatus)outcome.status;
    app_notice(call->app, "the server was not started: %s", refusal);
    return EXIT_CHECK_SAID_NO;
}

const Command guard_command = {
    .name = "guard",
    .group = GROUP_CHECK,
    .data = DATA_NONE,
    .usage = "-- COMMAND...",
    .min_arguments = 1,
    .max_arguments = ANY_NUMBER,
    .summary = "Run an MCP server on stdio, and withhold whatever was not approved",
    .details =
        "Put it before the server's command in a client's configuration. A new, changed or\n"
        "poisoned tool is left out of listings and cannot be called; all else passes unchanged.\n"
        "The approved list comes from --against, the lock or the registry. With none, the first\n"
        "one is scanned and remembered. A package is also held to the tools in its source.\n"
        "A server that the registry denies is not started: exit 1. One that is denied only for\n"
        "poisoned tools starts without them.\n"
        "\n"
        "  assay guard -- npx -y @acme/notes@1.2.0\n"
        "  assay guard --against tools.json -- node server.js",
    .options =
        (const Option[]){
            {"against", "FILE", "The approved list, as `assay inspect --save` wrote it"},
            {"lock", "FILE", "The lock that pins its tools (default: the nearest assay.lock)"},
            {"registry", "URL",
             "The company's registry (default: $ASSAY_REGISTRY, or the data folder)"},
            {"key", "FILE", "A public key that must have signed its answers; may be repeated"},
            {0},
        },
    .run = run_guard,
};

static void print_advice(const json_t *review)
{
    const char *source = member_text(review, "source"), *origin = member_text(review, "origin");
    g_autofree char *file = g_shell_quote(member_text(review, "file"));
    g_autofree char *place = g_shell_quote(origin ? origin : "");
    if (json_array_size(member_get(review, "findings")) > 0)
        print_line("What has a finding stays withheld until the finding itself is accepted, by "
                   "`assay approve --accept`, an allowance or a scan waiver.");
    gboolean needs_operators = json_array_size(member_get(review, "undeclared")) > 0;
    if (json_array_size(member_get(review, "changes")) == 0 && !needs_operators)
        return;
    if (text_equal(source, approval_source_names[APPROVED_BY_MEMORY]) && !needs_operators)
        print_line("To approve this, run the same command with --accept, and restart the server.");
    else if (text_equal(source, approval_source_names[APPROVED_BY_FILE]))
        print_line("To approve this, run `assay inspect %s --save %s`, and restart the server.",
                   file, place);
    else if (text_equal(source, approval_source_names[APPROVED_BY_LOCK]))
        print_line("To approve this, run `assay approve` beside %s, and restart the server.",
                   place);
    else
        print_line("Only the registry's operators can approve this. Ask with `assay request`, and "
                   "send them %s for `assay allow --tools`.",
                   file);
}

static void print_review(const json_t *review)
{
    const char *origin = member_text(review, "origin");
    print_line("%s (%s), seen at %s, against %s", member_text(review, "id"),
               member_text(review, "program"), member_text(review, "at"),
               origin ? origin : "its first list");
    g_autoptr(json_t) lines = changes_in_words(member_get(review, "changes"));
    print_indented(lines);
    g_autofree char *undeclared = json_list_join(member_get(review, "undeclared"), ", ");
    if (*undeclared)
        print_line("  not as the allowed release's source declares: %s", undeclared);
    json_t *finding;
    size_t i;
    json_array_foreach(member_get(review, "findings"), i, finding)
        print_line("  %s %s in %s: %s", member_text(finding, "severity"),
                   member_text(finding, "rule"), member_text(finding, "file"),
                   member_text(finding, "excerpt"));
    print_advice(review);
}

static ExitStatus run_review(Invocation *call, GError **error)
{
    gboolean accepts = option_flag(call, "accept");
    if (accepts && call->argument_count == 0)
        return fail_command(error, ERROR_INPUT, "--accept needs the server's id");
    g_auto(GStrv) ids = call->argument_count > 0 ? g_strdupv(call->arguments)
                                                 : guard_memory_ids(call->app, MEMORY_SEEN);
    g_autoptr(json_t) document = json_pack("{s:[]}", "servers");
    for (char **id = ids; *id; id++) {
        json_t *review = guard_review(call->app, *id, error);
        if (!review)
            return EXIT_WITH_ERROR;
        json_array_append_new(member_get(document, "servers"), review);
        if (accepts && !guard_accept(call->app, *id, error))
            return EXIT_WITH_ERROR;
        if (!call->json && !accepts)
            print_review(review);
    }
    if (call->json)
        print_json(document);
    else if (accepts)
        print_line("Approved. Restart the server in your client.");
    else if (!*ids)
        print_line("The guard withholds nothing.");
    return EXIT_DONE;
}

const Command guard_review_command = {
    .name = "guard review",
    .group = GROUP_CHECK,
    .data = DATA_NONE,
    .usage = "[ID]",
    .max_arguments = 1,
    .summary = "Show what the guard has withheld, and how it differs from what was approved",
    .options =
        (const Option[]){
            {"accept", NULL, "Remember what the server now offers, in place of its first list"},
            {0},
        },
    .run = run_review,
};
