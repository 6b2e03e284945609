#include "store/jobs/job_tally.h"

#include "store/jobs/job_store.h"
#include "store/sql.h"

enum {
    PROBLEMS_IN_PAGE = 1000
};

static json_t *column_time(const SqlRows *rows, int column)
{
    Instant time = sql_get_integer(rows, column);
    return json_instant(sql_is_null(rows, column) || time >= JOB_NEVER ? INSTANT_UNKNOWN : time);
}

json_t *job_tally(Store *store, Instant now, GError **error)
{
    static const char *const counts[] = {"jobs",    "succeeded", "failed",  "postponed",
                                         "running", "due",       "overdue", "due_within_day"};
    g_autoptr(SqlRows) rows = sql_query(
        store,
        "SELECT kind, count(*),"
        " count(*) FILTER (WHERE failures = 0 AND succeeded_at IS NOT NULL),"
        " count(*) FILTER (WHERE failures > 0), count(*) FILTER (WHERE outcome = $4),"
        " count(holder) FILTER (WHERE ready_ms > $1 * 1000), count(*) FILTER (WHERE due_at <= $1),"
        " count(*) FILTER (WHERE due_at < $2), count(*) FILTER (WHERE due_at <= $3),"
        " max(succeeded_at), min(ready_ms) / 1000 FROM jobs GROUP BY kind",
        SQL_VALUES(sql_integer(now), sql_integer(now - OVERDUE_AFTER_SECONDS),
                   sql_integer(now + DAY_SECONDS), sql_integer(JOB_POSTPONED)),
        error);
    if (!rows)
        return NULL;
    json_t *tallies = json_object();
    while (sql_next(rows)) {
        json_t *tally = json_object();
        int column = 1;
        for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
            member_set(tally, counts[i], json_integer(sql_get_integer(rows, column++)));
        member_set(tally, "last_success_at", column_time(rows, column++));
        member_set(tally, "next_run_at",
                   sql_get_integer(rows, column) < now ? json_instant(now)
                                                       : column_time(rows, column));
        member_set(tallies, sql_get_text(rows, 0), tally);
    }
    return tallies;
}

json_t *job_tally_failures(Store *store, const char *kind, gboolean include_private, gint64 limit,
                           GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store,
        "SELECT j.subject, j.failure, j.failures, j.failed_at, j.succeeded_at, j.ready_ms / 1000"
        " FROM jobs j LEFT JOIN entries e ON e.id = j.subject WHERE j.kind = $1 AND j.failures > 0"
        " AND coalesce(e.is_public, 1) >= $2 ORDER BY j.subject LIMIT $3",
        SQL_VALUES(sql_text(kind), sql_integer(!include_private), sql_integer(limit)), error);
    if (!rows)
        return NULL;
    json_t *failures = json_array();
    while (sql_next(rows)) {
        json_t *failure = json_object();
        member_set_text(failure, "subject", sql_get_text(rows, 0));
        member_set_text(failure, "reason", sql_get_text(rows, 1));
        member_set(failure, "failures", json_integer(sql_get_integer(rows, 2)));
        member_set(failure, "failed_at", column_time(rows, 3));
        member_set(failure, "last_success_at", column_time(rows, 4));
        member_set(failure, "next_try_at", column_time(rows, 5));
        json_array_append_new(failures, failure);
    }
    return failures;
}

json_t *job_tally_problems(Store *store, gint64 since_ms, const json_t *after, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store,
        "SELECT kind, subject, outcome, reason, ready_ms / 1000 FROM jobs"
        " WHERE (subject, kind) > ($1, $2) AND finished_ms >= $3 AND outcome > $4"
        " ORDER BY subject, kind LIMIT $5",
        SQL_VALUES(sql_text(after ? member_text(after, "subject") : ""),
                   sql_text(after ? member_text(after, "kind") : ""), sql_integer(since_ms),
                   sql_integer(JOB_DONE), sql_integer(PROBLEMS_IN_PAGE)),
        error);
    if (!rows)
        return NULL;
    json_t *problems = json_array();
    while (sql_next(rows)) {
        json_t *problem = json_object();
        member_set_text(problem, "kind", sql_get_text(rows, 0));
        member_set_text(problem, "subject", sql_get_text(rows, 1));
        member_set_text(problem, "outcome", job_outcome_name((JobOutcome)sql_get_integer(rows, 2)));
        member_set_text(problem, "reason", sql_get_text(rows, 3));
        member_set(problem, "next_try_at", column_time(rows, 4));
        json_array_append_new(problems, problem);
    }
    return problems;
}

json_t *job_totals(Store *store, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store, "SELECT kind, outcome, turns FROM job_totals ORDER BY kind, outcome", NULL, error);
    if (!rows)
        return NULL;
    json_t *totals = json_object();
    while (sql_next(rows)) {
        const char *kind = sql_get_text(rows, 0);
        if (!member_get(totals, kind))
            member_set(totals, kind, json_object());
        member_set(member_get(totals, kind), job_outcome_name((JobOutcome)sql_get_integer(rows, 1)),
                   json_integer(sql_get_integer(rows, 2)));
    }
    return totals;
}

gboolean job_totals_add(Store *store, const char *kind, JobOutcome outcome, gint64 turns,
                        GError **error)
{
    return sql_run(store,
                   "INSERT INTO job_totals (kind, outcome, turns) VALUES ($1, $2, $3)"
                   " ON CONFLICT (kind, outcome) DO UPDATE SET turns = job_totals.turns + $3",
                   SQL_VALUES(sql_text(kind), sql_integer(outcome), sql_integer(turns)), error);
}

gboolean job_mark_get(Store *store, const char *name, gint64 *value, GError **error)
{
    return sql_fetch_integer(store, "SELECT value FROM job_marks WHERE name = $1",
                             SQL_VALUES(sql_text(name)), value, error);
}

gboolean job_mark_set(Store *store, const char *name, gint64 value, GError **error)
{
    return sql_run(store,
                   "INSERT INTO job_marks (name, value) VALUES ($1, $2)"
                   " ON CONFLICT (name) DO UPDATE SET value = $2",
                   SQL_VALUES(sql_text(name), sql_integer(value)), error);
}

gboolean job_tally_record_began(Store *store, Instant *began, GError **error)
{
    return sql_fetch_integer(store, "SELECT at FROM record ORDER BY number LIMIT 1", NULL, began,
                             error);
}
