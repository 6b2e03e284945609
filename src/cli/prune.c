#include "app/retention/prune.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"

static void print_pruned(const Pruned *pruned, gboolean dry_run)
{
    const Horizon *horizon = &pruned->horizon;
    if (horizon->entries_from == 0) {
        print_line("Nothing is old enough to remove.");
        return;
    }
    print_line("The entries of publications %s kept from publication %" G_GINT64_FORMAT " on.",
               dry_run ? "would be" : "are", horizon->entries_from);
    if (horizon->record_from > 0)
        print_line("The record %s kept whole from publication %" G_GINT64_FORMAT
                   " (row %" G_GINT64_FORMAT ") on.",
                   dry_run ? "would be" : "is", horizon->record_from, horizon->position);
    if (!dry_run)
        print_line("Removed: rows %s, documents %s, rankings %s, stored bodies %s.",
                   text_count(pruned->rows).text, text_count(pruned->documents).text,
                   text_count(pruned->rankings).text, text_count(pruned->bodies).text);
}

static json_t *pruned_to_json(const Pruned *pruned)
{
    return json_pack("{s:I, s:I, s:{s:I, s:I, s:I, s:I}}", "entries_from",
                     (json_int_t)pruned->horizon.entries_from, "record_from",
                     (json_int_t)pruned->horizon.record_from, "removed", "rows",
                     (json_int_t)pruned->rows, "documents", (json_int_t)pruned->documents,
                     "rankings", (json_int_t)pruned->rankings, "bodies",
                     (json_int_t)pruned->bodies);
}

static ExitStatus run(Invocation *call, GError **error)
{
    PruneOptions options = {.dry_run = option_flag(call, "dry-run")};
    Pruned pruned;
    if (!option_integer(call, "keep-from", 1, G_MAXINT, &options.keep_from, error) ||
        !prune(call->app, &options, &pruned, error))
        return EXIT_WITH_ERROR;
    g_autoptr(json_t) json = pruned_to_json(&pruned);
    if (call->json)
        print_json(json);
    else
        print_pruned(&pruned, options.dry_run);
    return EXIT_DONE;
}

static const Option options[] = {
    {"keep-from", "NUMBER", "Keep history from this publication on, whatever the settings say"},
    {"dry-run", NULL, "Say what would be kept, and remove nothing"},
    {0},
};

const Command prune_command = {
    .name = "prune",
    .group = GROUP_OPERATE,
    .data = DATA_WRITE,
    .without_registry = REFUSES,
    .summary = "Remove history that is older than the retention settings keep",
    .details = "No entry or score changes, and claims, decisions and manifests stay. A new\n"
               "publication signs how far back the rest is kept. `serve`, `work` and `refresh` do\n"
               "this once a week.",
    .options = options,
    .run = run,
};
