#include "store/battery_store.h"

#include "base/json_write.h"
#include "rules/summary.h"
#include "store/entry_query.h"
#include "store/projection.h"
#include "store/sql.h"

#include <string.h>

enum {
    STANDINGS_IN_A_PAGE = 2000
};

static gboolean add_to_tally(Store *store, const Entry *entry, const json_t *run, int runs,
                             GError **error)
{
    char results[CHECK_COUNT + 1] = "";
    for (CheckId check = 0; check < CHECK_COUNT; check++)
        results[check] = (char)('0' + run_result(run, check));
    return sql_run(store,
                   "INSERT INTO battery_tallies (entry, outcome, results, runs)"
                   " VALUES ($1, $2, $3, $4) ON CONFLICT (entry, outcome, results)"
                   " DO UPDATE SET runs = battery_tallies.runs + $4",
                   SQL_VALUES(sql_text(entry->id), sql_integer(run_outcome(run)), sql_text(results),
                              sql_integer(runs)),
                   error);
}

static gboolean put_standing(Store *store, const Entry *entry, GError **error)
{
    g_autoptr(json_t) json = check_standing_json(verification_standing(entry));
    g_autofree char *standing = json_write(json, JSON_STYLE_COMPACT);
    return sql_run(store,
                   "INSERT INTO battery_standings (entry, standing) VALUES ($1, $2)"
                   " ON CONFLICT (entry) DO UPDATE SET standing = excluded.standing",
                   SQL_VALUES(sql_text(entry->id), sql_text(standing)), error);
}

static gboolean update(Store *store, const Entry *entry, const Row *row,
                       const json_t *events G_GNUC_UNUSED, GError **error)
{
    gboolean is_run = row_is_about(row, TOPIC_BATTERY);
    if (is_run && !add_to_tally(store, entry, row->body, 1, error))
        return FALSE;
    gboolean may_have_changed =
        is_run || row_is_about(row, TOPIC_CLAIMS) || row_is_about(row, TOPIC_SUMMARY);
    return !may_have_changed || !verification_standing(entry) || put_standing(store, entry, error);
}

static gboolean forget(Store *store, const Entry *entry, const GPtrArray *removed,
                       G_GNUC_UNUSED const Row *summary, GError **error)
{
    for (guint i = 0; i < removed->len; i++) {
        const Row *row = removed->pdata[i];
        if (row_is_about(row, TOPIC_BATTERY) && !row->retracted_by &&
            !add_to_tally(store, entry, row->body, -1, error))
            return FALSE;
    }
    return sql_send(store, "DELETE FROM battery_tallies WHERE entry = $1 AND runs = 0",
                    SQL_VALUES(sql_text(entry->id)), error);
}

static const char *const tables[] = {"battery_tallies", "battery_standings", NULL};

const Projection battery_projection = {tables, update, forget};

static gboolean count_runs(Store *store, BatteryCounts *counts, GError **error)
{
    g_autoptr(SqlRows) rows =
        sql_query(store,
                  "SELECT t.outcome, t.results, CAST(SUM(t.runs) AS BIGINT) FROM battery_tallies t"
                  " JOIN entries e ON e.id = t.entry WHERE e.is_public = 1"
                  " GROUP BY t.outcome, t.results",
                  NULL, error);
    while (rows && sql_next(rows)) {
        gint64 outcome = sql_get_integer(rows, 0), runs = sql_get_integer(rows, 2);
        const char *results = sql_get_text(rows, 1);
        if (outcome < 0 || outcome >= RUN_OUTCOME_COUNT || strspn(results, "012") != CHECK_COUNT)
            return fail(error, ERROR_UNAVAILABLE, "a run tally is damaged; run `assay rebuild`");
        counts->outcomes[outcome] += runs;
        for (CheckId check = 0; outcome != RUN_ABORTED && check < CHECK_COUNT; check++)
            counts->results[check][results[check] - '0'] += runs;
    }
    return rows != NULL;
}

/* Moves a page of entries from `listed` to their status. `*after` is NULL after the last page. */
static gboolean count_standings(Store *store, const RuleContext *context, char **after,
                                BatteryCounts *counts, GError **error)
{
    g_autofree char *first = g_steal_pointer(after);
    g_autoptr(SqlRows) rows =
        sql_query(store,
                  "SELECT s.entry, s.standing FROM battery_standings s"
                  " JOIN entries e ON e.id = s.entry WHERE e.is_public = 1 AND s.entry > $1"
                  " ORDER BY s.entry LIMIT $2",
                  SQL_VALUES(sql_text(first), sql_integer(STANDINGS_IN_A_PAGE)), error);
    for (int seen = 1; rows && sql_next(rows); seen++) {
        g_autoptr(json_t) json = sql_get_json(rows, 1, error);
        if (!json)
            return FALSE;
        g_auto(CheckStanding) standing = check_standing_from_json(json);
        counts->statuses[VERIFICATION_LISTED]--;
        counts->statuses[verification_status(&standing, context)]++;
        if (seen == STANDINGS_IN_A_PAGE)
            *after = g_strdup(sql_get_text(rows, 0));
    }
    return rows != NULL;
}

gboolean battery_store_count(Store *store, const RuleContext *context, BatteryCounts *counts,
                             GError **error)
{
    *counts = (BatteryCounts){0};
    g_autoptr(Transaction) reading = store_begin_read(store, error);
    if (!reading || !count_runs(store, counts, error) ||
        !entry_query_count(store, &(EntryQuery){0}, &counts->statuses[VERIFICATION_LISTED], error))
        return FALSE;
    g_autofree char *after = g_strdup("");
    while (after)
        if (!count_standings(store, context, &after, counts, error))
            return FALSE;
    return TRUE;
}
