#include "app/battery/runs.h"

#include "app/find.h"
#include "app/ledger.h"
#include "store/battery_store.h"
#include "store/entry_store.h"
#include "store/record_store.h"

#include <math.h>

Entry *battery_save_run(App *app, const char *id, json_t *run, GError **error)
{
    g_autoptr(Entry) entry = NULL;
    if (!entry_store_get(app->store, id, &entry, error))
        return NULL;
    if (!entry)
        return fail_null(error, ERROR_NOT_FOUND, "there is no entry '%s'", id);
    Row row = {ROW_OBSERVATION, TOPIC_BATTERY, "assay", run};
    return ledger_append(app, entry, &row, error) ? g_steal_pointer(&entry) : NULL;
}

json_t *battery_runs(App *app, const Entry *entry, const char *cursor, int limit, GError **error)
{
    gint64 position = RECORD_END, before = RECORD_END;
    if (cursor && !g_ascii_string_to_signed(cursor, 10, 1, G_MAXINT64, &before, NULL))
        return fail_null(error, ERROR_INPUT, "the cursor is not one that this list gave");
    if (!find_position(app, &position, error))
        return NULL;
    g_autoptr(GPtrArray) rows =
        record_latest_rows(app->store, entry->id, TOPIC_BATTERY,
                           position < before ? position + 1 : before, limit + 1, error);
    if (!rows)
        return NULL;
    json_t *runs = json_array(), *page = json_pack("{so sn}", "runs", runs, "next_cursor");
    for (guint i = 0; i < MIN(rows->len, (guint)limit); i++) {
        const Row *row = rows->pdata[i];
        member_set(row->body, "row", json_integer(row->number));
        json_array_append(runs, row->body);
        if (i + 1 == (guint)limit && rows->len > (guint)limit)
            member_set_printf(page, "next_cursor", "%" G_GINT64_FORMAT, row->number);
    }
    return page;
}

/* To four places; null when there is nothing to divide. */
static json_t *rate(gint64 part, gint64 whole)
{
    return whole > 0 ? json_real(round(1e4 * (double)part / (double)whole) / 1e4) : json_null();
}

static json_t *named_counts(const char *const *names, const gint64 *counts, int length, gint64 *sum)
{
    json_t *object = json_object();
    *sum = 0;
    for (int i = 0; i < length; i++) {
        member_set(object, names[i], json_integer(counts[i]));
        *sum += counts[i];
    }
    return object;
}

static json_t *check_rates(const BatteryCounts *counts)
{
    json_t *checks = json_object();
    for (CheckId id = 0; id < CHECK_COUNT; id++) {
        const gint64 *results = counts->results[id];
        gint64 all;
        json_t *check = named_counts(check_result_names, results, RESULT_COUNT, &all);
        member_set(check, "pass_rate", rate(results[RESULT_PASS], all - results[RESULT_SKIP]));
        member_set(checks, battery_checks[id].id, check);
    }
    return checks;
}

json_t *battery_stats(App *app, GError **error)
{
    RuleContext context = app_rule_context(app);
    BatteryCounts counts;
    if (!battery_store_count(app->store, &context, &counts, error))
        return NULL;
    gint64 entries, runs;
    json_t *statuses = named_counts(verification_status_names, counts.statuses,
                                    VERIFICATION_STATUS_COUNT, &entries);
    json_t *outcomes = named_counts(run_outcome_names, counts.outcomes, RUN_ABORTED, &runs);
    return json_pack("{ss so sI so sI so sI so so}", "battery_version", BATTERY_VERSION,
                     "generated_at", json_instant(context.now), "entries", (json_int_t)entries,
                     "statuses", statuses, "runs", (json_int_t)runs, "outcomes", outcomes,
                     "aborted_runs", (json_int_t)counts.outcomes[RUN_ABORTED], "pass_rate",
                     rate(counts.outcomes[RUN_PASS], runs), "checks", check_rates(&counts));
}
