#include "web/export/export.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"

static ExitStatus run(Invocation *call, GError **error)
{
    g_autoptr(json_t) result =
        export_site(call->app, call->arguments[0], option_text(call, "api"), error);
    if (!result)
        return EXIT_WITH_ERROR;
    if (call->json) {
        print_json(result);
        return EXIT_DONE;
    }
    g_autofree char *size = g_format_size((guint64)member_integer(result, "bytes", 0));
    print_line("%s: %s files, %s; %s removed.", call->arguments[0],
               text_count(member_integer(result, "files", 0)).text, size,
               text_count(member_integer(result, "removed", 0)).text);
    const char *generated_at = member_text(member_get(result, "ranking"), "generated_at");
    if (generated_at)
        print_line("The ranking page asks %s, and falls back on the ranking of %s.",
                   member_text(result, "api_url"), generated_at);
    else
        print_line("The ranking page asks %s. It has no snapshot, since no ranking is Live.",
                   member_text(result, "api_url"));
    return EXIT_DONE;
}

static const Option options[] = {
    {"api", "URL", "The server that the ranking page asks first; by default, site.url"},
    {0},
};

const Command export_command = {
    .name = "export",
    .group = GROUP_OPERATE,
    .data = DATA_WRITE,
    .without_registry = REFUSES,
    .usage = "DIR",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Write the public site and its data as static files",
    .details =
        "DIR must be new, empty, or an earlier export. Exporting again removes the pages of\n"
        "entries that are no longer public, and leaves files that you added alone. Links are\n"
        "relative, so the folder can be served under any path.",
    .options = options,
    .run = run,
};
