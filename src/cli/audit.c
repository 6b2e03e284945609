#include "app/audit/audit.h"
#include "app/audit/signed_export.h"
#include "app/audit/storage.h"
#include "app/audit/witness.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"
#include "view/export_scores.h"

static gboolean audit_own(Invocation *call, json_t *result, GError **error)
{
    AuditCounts counts;
    if (!app_open_existing_store(call->app, error) || !audit_pages(call->app, error) ||
        !audit_registry(call->app, option_list(call, "key"), &counts, error) ||
        !witness_check(call->app, error))
        return FALSE;
    member_set(result, "publications", json_integer(counts.publications));
    member_set(result, "recomputed", json_integer(counts.recomputed));
    member_set(result, "not_recomputed", json_integer(counts.older_method));
    if (counts.chain_only > 0)
        member_set(result, "chain_only", json_integer(counts.chain_only));
    member_set(result, "unsigned_rows", json_integer(counts.unsigned_rows));
    return TRUE;
}

static gboolean audit_export(Invocation *call, json_t *result, GError **error)
{
    g_autoptr(SignedExport) export =
        signed_export_open(call->arguments[0], option_list(call, "key"), error);
    gint64 not_signed = 0;
    if (!export || (g_file_test(call->arguments[0], G_FILE_TEST_IS_DIR) &&
                    (!signed_export_check_ranking(export, call->arguments[0], error) ||
                     !export_scores_check(export, call->arguments[0], &not_signed, error))))
        return FALSE;
    member_set(result, "unsigned_scores", json_integer(not_signed));
    member_set(result, "publications", json_integer(export->publications));
    member_set(result, "recomputed", json_integer(export->recomputed));
    member_set(
        result, "not_recomputed",
        json_integer(member_integer(export->manifest, "entry_count", 0) - export->recomputed));
    member_set_text(result, "published_at", member_text(export->manifest, "published_at"));
    return TRUE;
}

static void print_result(const json_t *result)
{
    if (!member_is_true(result, "passed")) {
        print_line("The audit FAILED at %s.", member_text(result, "altered"));
        return;
    }
    static const char *const figures[][2] = {
        {"publications", "publications are signed and in order"},
        {"chain_only", "of them are older than retention keeps, so only that was checked"},
        {"recomputed", "published results were worked out again, and agree"},
        {"not_recomputed",
         "were not wholly worked out again: withheld, or made by a method that this program lacks"},
        {"unsigned_scores", "agents show scores in the data files that no publication signs yet"},
        {"unsigned_rows",
         "rows of the record are newer than the latest publication, so not yet signed"},
    };
    print_line("The audit passed.");
    g_autoptr(Table) table = table_new(">|");
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        gint64 count = member_integer(result, figures[i][0], 0);
        if (count == 0 && i > 0)
            continue;
        table_cell_printf(table, "  %s", text_count(count).text);
        table_cell(table, figures[i][1]);
    }
    table_print(table);
}

static ExitStatus run(Invocation *call, GError **error)
{
    g_autoptr(json_t) result = json_pack("{s:b, s:n}", "passed", TRUE, "altered");
    g_autoptr(GError) fault = NULL;
    gboolean passed = call->argument_count > 0 ? audit_export(call, result, &fault)
                                               : audit_own(call, result, &fault);
    if (!passed && error_code(fault) != ERROR_CONFLICT) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return EXIT_WITH_ERROR;
    }
    member_set(result, "passed", json_boolean(passed));
    member_set_text(result, "altered", passed ? NULL : fault->message);
    if (call->json)
        print_json(result);
    else
        print_result(result);
    return passed ? EXIT_DONE : EXIT_CHECK_SAID_NO;
}

static const Option options[] = {
    {"key", "FILE",
     "A public key to trust, in PEM; may be repeated (default: the data folder's own)"},
    {0},
};

const Command audit_command = {
    .name = "audit",
    .group = GROUP_CHECK,
    .data = DATA_NONE,
    .usage = "[EXPORT]",
    .max_arguments = 1,
    .summary = "Check the signed publications, and work every published score out again",
    .details =
        "It names the first thing that was altered, and exits 1. Anyone can check the folder\n"
        "that `assay export` wrote, with no registry of their own:\n\n"
        "  assay audit ./site --key registry.pem",
    .options = options,
    .run = run,
};
