#include "app/audit/witness.h"
#include "app/jobs/report.h"
#include "app/proposals.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"
#include "store/entry_query.h"

enum {
    FAILURES_SHOWN = 3
};

static const Option options[] = {
    {"failures", NULL, "Name every failure, not only the first few of each source"},
    {"check", NULL,
     "Exit 1 if the registry is stale or has lost a publication, or a job failed or is overdue"},
    {0},
};

/* "3 hours ago", "in 2 minutes", or NULL for no time. The caller frees. */
static char *relative_time(const json_t *object, const char *key, Instant now)
{
    Instant time = member_instant(object, key);
    if (time == INSTANT_UNKNOWN)
        return NULL;
    return time > now ? g_strdup_printf("in %s", duration_in_words(time - now).text)
                      : g_strdup_printf("%s ago", duration_in_words(now - time).text);
}

static void print_overview(const json_t *report, Instant now)
{
    const json_t *refresh = member_get(report, "refresh");
    g_autofree char *succeeded = relative_time(refresh, "succeeded_at", now);
    if (member_is_true(refresh, "misdated"))
        print_line(
            "Stale: the last work is dated in the future. Put the clock right, and refresh.");
    else if (member_is_true(refresh, "stale"))
        print_line("Stale: no refresh has succeeded for %s.",
                   duration_in_words(member_integer(refresh, "age_seconds", 0)).text);
    else if (succeeded)
        print_line("The last successful refresh ended %s.", succeeded);
    else
        print_line("No refresh has succeeded yet. `assay refresh` runs one.");

    const json_t *publication = member_get(report, "publication");
    g_autofree char *published = relative_time(publication, "published_at", now);
    if (published)
        print_line("Publication %" G_GINT64_FORMAT " was made %s.",
                   member_integer(publication, "number", 0), published);

    const json_t *waiting = member_get(report, "waiting");
    print_line("Waiting for an operator: %s proposed, %s candidate, %s discovered.",
               text_count(member_integer(waiting, "proposals", 0)).text,
               text_count(member_integer(waiting, "candidates", 0)).text,
               text_count(member_integer(waiting, "discovered", 0)).text);
}

static void print_sources(const json_t *sources, Instant now)
{
    static const char *const counts[] = {"jobs", "succeeded", "failed", "due", "overdue"};
    g_autoptr(Table) table =
        table_new("Source|>Jobs|>Succeeded|>Failed|>Due|>Overdue|Last success|Next run");
    for (size_t i = 0; i < json_array_size(sources); i++) {
        const json_t *source = json_array_get(sources, i);
        if (member_integer(source, "jobs", 0) == 0)
            continue;
        table_cell(table, member_text(source, "name"));
        for (size_t k = 0; k < G_N_ELEMENTS(counts); k++)
            table_cell(table, text_count(member_integer(source, counts[k], 0)).text);
        g_autofree char *last = relative_time(source, "last_success_at", now);
        g_autofree char *next = relative_time(source, "next_run_at", now);
        table_cell(table, last);
        table_cell(table, member_instant(source, "next_run_at") == now ? "now" : next);
    }
    print_blank_line();
    table_print(table);
}

static void add_quota(Table *table, const json_t *quota, Instant now)
{
    gint64 remaining = member_integer(quota, "remaining", -1);
    gint64 limit = member_integer(quota, "limit", -1);
    g_autofree char *resets = relative_time(quota, "resets_at", now);
    g_autofree char *opens = relative_time(quota, "closed_until", now);
    table_cell(table, member_text(quota, "name"));
    table_cell(table, member_text(quota, "host"));
    table_cell(table, remaining < 0 ? NULL : text_count(remaining).text);
    table_cell(table, limit < 0 ? NULL : text_count(limit).text);
    table_cell(table, resets);
    table_cell_printf(table, "%s%s", opens ? "closed, opens " : "open", opens ? opens : "");
}

static void print_quotas(const json_t *sources, Instant now)
{
    g_autoptr(Table) table = table_new("Quota|Host|>Left|>Of|Full again|State");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(sources); i++) {
        const json_t *quotas = member_get(json_array_get(sources, i), "quotas");
        for (size_t k = 0; k < json_array_size(quotas); k++, count++)
            add_quota(table, json_array_get(quotas, k), now);
    }
    if (count > 0) {
        print_blank_line();
        table_print(table);
    }
}

static void print_failures(const json_t *sources)
{
    g_autoptr(Table) table = table_new("Failed|Subject|>Tries|Why");
    gint64 omitted = 0;
    for (size_t i = 0; i < json_array_size(sources); i++) {
        const json_t *source = json_array_get(sources, i);
        const json_t *failures = member_get(source, "failures");
        omitted += member_integer(source, "failures_omitted", 0);
        for (size_t k = 0; k < json_array_size(failures); k++) {
            const json_t *failure = json_array_get(failures, k);
            table_cell(table, member_text(source, "name"));
            table_cell(table, member_text(failure, "subject"));
            table_cell(table, text_count(member_integer(failure, "failures", 0)).text);
            table_cell(table, member_text(failure, "reason"));
        }
    }
    print_blank_line();
    table_print(table);
    if (omitted > 0)
        print_line("And %s more; --failures names them all.", text_count(omitted).text);
}

static void print_report(const json_t *report)
{
    Instant now = member_instant(report, "generated_at");
    const json_t *totals = member_get(report, "totals"), *sources = member_get(report, "sources");
    print_overview(report, now);
    if (member_integer(totals, "jobs", 0) > 0)
        print_sources(sources, now);
    print_quotas(sources, now);
    if (member_integer(totals, "failed", 0) > 0)
        print_failures(sources);
}

static gboolean count_state(App *app, State state, gint64 *count, GError **error)
{
    const EntryQuery query = {.include_private = TRUE, .states = STATE_BIT(state)};
    return entry_query_count(app->store, &query, count, error);
}

static gboolean add_waiting(App *app, json_t *report, GError **error)
{
    gint64 candidates = 0, discovered = 0;
    g_autoptr(json_t) proposals = proposals_list(app, error);
    if (!proposals || !count_state(app, STATE_CANDIDATE, &candidates, error) ||
        !count_state(app, STATE_DISCOVERED, &discovered, error))
        return FALSE;
    member_set(report, "waiting",
               json_pack("{sI sI sI}", "proposals", (json_int_t)json_array_size(proposals),
                         "candidates", (json_int_t)candidates, "discovered",
                         (json_int_t)discovered));
    return TRUE;
}

static gboolean is_amiss(const json_t *report)
{
    const json_t *totals = member_get(report, "totals");
    return member_is_true(member_get(report, "refresh"), "stale") ||
           member_integer(totals, "failed", 0) > 0 || member_integer(totals, "overdue", 0) > 0;
}

static ExitStatus run(Invocation *call, GError **error)
{
    const ReportOptions wanted = {
        .include_private = TRUE,
        .most_failures = call->json || option_flag(call, "failures") ? G_MAXINT64 : FAILURES_SHOWN,
    };
    g_autoptr(json_t) report = report_build(call->app, &wanted, error);
    if (!report || !add_waiting(call->app, report, error))
        return EXIT_WITH_ERROR;
    if (call->json)
        print_json(report);
    else
        print_report(report);
    g_autoptr(GError) loss = NULL;
    if (!witness_check(call->app, &loss))
        app_notice(call->app, "%s", loss->message);
    return option_flag(call, "check") && (loss || is_amiss(report)) ? EXIT_CHECK_SAID_NO
                                                                    : EXIT_DONE;
}

const Command status_command = {
    .name = "status",
    .group = GROUP_OPERATE,
    .data = DATA_READ,
    .without_registry = REFUSES,
    .summary = "Show what each source has done, what failed or is overdue, and the quota left",
    .details =
        "With --json this is /data/build_report.json, with what waits for an operator added.",
    .options = options,
    .run = run,
};
