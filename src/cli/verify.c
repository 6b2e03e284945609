#include "app/battery/verify.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"

typedef struct {
    json_t *runs;          /* gathered for --json; else NULL */
    gboolean shows_passes; /* of single checks: only for entries that were asked for */
} Printer;

static void print_check(const json_t *check)
{
    print_line("  %-4s  %-12s  %s", member_text(check, "result"), member_text(check, "id"),
               member_text(check, "reason"));
    const json_t *trail = member_get(check, "trail");
    gboolean has_failed = text_equal(member_text(check, "result"), "fail");
    for (size_t i = 0; has_failed && i < json_array_size(trail); i++) {
        const json_t *hop = json_array_get(trail, i);
        gint64 status = member_integer(hop, "status", 0);
        print_line("%22s%s %s", "", status ? text_count(status).text : "---",
                   member_text(hop, "url"));
    }
}

static void print_run(json_t *report, gpointer data)
{
    Printer *printer = data;
    if (printer->runs) {
        json_array_append(printer->runs, report);
        return;
    }
    print_line("%s: %s, status %s. %s", member_text(report, "id"), member_text(report, "outcome"),
               member_text(report, "status"), member_text(report, "reason"));
    for (CheckId id = 0; run_outcome(report) != RUN_ABORTED && id < CHECK_COUNT; id++)
        if (printer->shows_passes || run_result(report, id) == RESULT_FAIL)
            print_check(json_array_get(member_get(report, "checks"), id));
}

static void print_totals(const VerifyTotals *totals, gint64 count, const Printer *printer)
{
    g_autoptr(json_t) outcomes = json_object();
    g_autoptr(GString) line = g_string_new(NULL);
    for (RunOutcome outcome = 0; outcome < RUN_OUTCOME_COUNT; outcome++) {
        gint64 runs = totals->outcomes[outcome];
        member_set(outcomes, run_outcome_names[outcome], json_integer(runs));
        if (runs > 0)
            g_string_append_printf(line, "%s%s %s", line->len ? ", " : "", text_count(runs).text,
                                   run_outcome_names[outcome]);
    }
    if (printer->runs) {
        g_autoptr(json_t) result =
            json_pack("{sO sO}", "runs", printer->runs, "outcomes", outcomes);
        print_json(result);
    } else if (count > 1) {
        print_line("%s runs: %s.", text_count(count).text, line->str);
    } else if (count == 0 && !printer->shows_passes) {
        print_line("No listed entry declares a homepage, so there is nothing to check.");
    }
}

static gboolean make_runs(Invocation *call, Printer *printer, VerifyTotals *totals, GError **error)
{
    const char *path = option_text(call, "file");
    if (call->app->as_of != INSTANT_UNKNOWN)
        return fail(error, ERROR_INPUT, "verify runs now, so it takes no --as-of");
    if (path && call->argument_count > 0)
        return fail(error, ERROR_INPUT, "give either ids or --file, not both");
    if (path)
        return verify_file(call->app, path, print_run, printer, totals, error);
    return app_open_store(call->app, error) &&
           verify_entries(call->app, (const char *const *)call->arguments, print_run, printer,
                          totals, error);
}

static ExitStatus run(Invocation *call, GError **error)
{
    g_autoptr(json_t) runs = call->json ? json_array() : NULL;
    Printer printer = {runs, call->argument_count > 0 || option_text(call, "file")};
    VerifyTotals totals;
    if (!make_runs(call, &printer, &totals, error))
        return EXIT_WITH_ERROR;
    gint64 count = 0;
    for (RunOutcome outcome = 0; outcome < RUN_OUTCOME_COUNT; outcome++)
        count += totals.outcomes[outcome];
    print_totals(&totals, count, &printer);

    gboolean is_strict = option_flag(call, "strict");
    gint64 aborted = totals.outcomes[RUN_ABORTED];
    if (is_strict && totals.outcomes[RUN_PASS] + aborted < count)
        return EXIT_CHECK_SAID_NO;
    gboolean is_undecided = is_strict && (aborted > 0 || count < MIN(call->argument_count, 1));
    return totals.own_faults > 0 || is_undecided ? EXIT_UNDECIDED : EXIT_DONE;
}

static const Option options[] = {
    {"file", "PATH", "Check the listings in a file instead, with no registry; - is standard input"},
    {"strict", NULL, "Exit 1 unless every run passes"},
    {0},
};

const Command verify_command = {
    .name = "verify",
    .group = GROUP_CHECK,
    .data = DATA_NONE,
    .usage = "[ID...]",
    .max_arguments = ANY_NUMBER,
    .summary = "Run the automated checks of homepage, pricing, endpoint, auth and capabilities",
    .details = "Without ids it checks every listed entry or candidate that declares a homepage.\n"
               "It exits 0 when the runs were made, whatever their outcome, and 3 when one could\n"
               "not be: Assay was offline, or its own network was down.\n"
               "\n"
               "  assay verify my-agent\n"
               "  assay verify --file listing.json --strict",
    .options = options,
    .run = run,
};
