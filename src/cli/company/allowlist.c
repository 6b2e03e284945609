#include "view/company/allowlist.h"

#include "cli/command.h"
#include "cli/output.h"

static ExitStatus run(Invocation *call, GError **error)
{
    g_auto(Allowlist) allowlist = {0};
    if (!allowlist_write(call->app, call->arguments[0], option_flag(call, "guard"), &allowlist,
                         error))
        return EXIT_WITH_ERROR;
    for (size_t i = 0; i < json_array_size(allowlist.notes); i++)
        app_notice(call->app, "%s", json_string_value(json_array_get(allowlist.notes, i)));
    if (call->json)
        print_json(allowlist.settings);
    else
        print_json_text(allowlist.text);
    return EXIT_DONE;
}

const Command allowlist_command = {
    .name = "allowlist",
    .group = GROUP_OPERATE,
    .data = DATA_READ,
    .without_registry = REFUSES,
    .usage = "claude|copilot|codex|gemini",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Print a client's managed settings, which admit only the allowed MCP servers",
    .details =
        "Servers are matched by their whole command or address. Whatever the client's format\n"
        "cannot say is left out, and named on standard error. copilot serves VS Code too.",
    .options =
        (const Option[]){{"guard", NULL, "Admit local servers only behind `assay guard`"}, {0}},
    .run = run,
};
