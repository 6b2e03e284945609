#include "app/ledger.h"
#include "base/text.h"
#include "base/wait.h"
#include "cli/command.h"
#include "cli/output.h"
#include "store/changes.h"

static ExitStatus run(Invocation *call, GError **error)
{
    gint64 count;
    if (!ledger_rebuild(call->app, &count, error) ||
        !changes_note_rebuild(call->app->store, clock_now_ms(), error))
        return EXIT_WITH_ERROR;
    g_autoptr(json_t) result = json_pack("{s:I}", "entries", (json_int_t)count);
    if (call->json)
        print_json(result);
    else
        print_line("Rebuilt %s entries from the record.", text_count(count).text);
    return EXIT_DONE;
}

const Command rebuild_command = {
    .name = "rebuild",
    .group = GROUP_OPERATE,
    .data = DATA_WRITE,
    .without_registry = REFUSES,
    .summary = "Remake the derived tables from the record",
    .details = "The record and the publications are not touched, and a server may keep running\n"
               "meanwhile. It also repairs damaged pages of those tables, and of any index.",
    .run = run,
};
