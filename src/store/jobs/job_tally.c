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

/* The condition of the index jobs_unsettled, which a query must repeat to use it. */
#define UNSETTLED "(failures > 0 OR succeeded_at IS NULL OR outcome = 3)"
G_STATIC_ASSERT(JOB_POSTPONED == 3);

#define OF_KIND " FROM jobs WHERE kind = c.kind"

json_t *job_tally(Store *store, Instant now, GError **error)
{
    static const char *const counts[] = {"jobs",    "succeeded", "failed", "postponed",
                                         "running", "due",       "overdue"};
    g_autoptr(SqlRows) rows = sql_query(
        store,
        "WITH u AS MATERIALIZED (SELECT kind,"
        "  count(*) FILTER (WHERE failures > 0 OR succeeded_at IS NULL) AS unsuccessful,"
        "  count(*) FILTER (WHERE failures > 0) AS failed,"
        "  count(*) FILTER (WHERE outcome = 3) AS postponed"
        "  FROM jobs WHERE " UNSETTLED " GROUP BY kind),"
        " h AS MATERIALIZED (SELECT kind, ready_ms FROM jobs WHERE holder IS NOT NULL)"
        " SELECT c.kind, c.jobs, c.jobs - coalesce(u.unsuccessful, 0), u.failed, u.postponed,"
        " (SELECT count(*) FROM h WHERE kind = c.kind AND ready_ms > $1 * 1000),"
        " (SELECT count(*)" OF_KIND " AND due_at <= $1), (SELECT count(*)" OF_KIND
        " AND due_at < $2),"
        " c.succeeded_at, (SELECT min(due_at)" OF_KIND "), (SELECT min(ready_ms)" OF_KIND ") / 1000"
        " FROM job_counts c LEFT JOIN u ON u.kind = c.kind WHERE c.jobs > 0",
        SQL_VALUES(sql_integer(now), sql_integer(now - OVERDUE_AFTER_SECONDS)), error);
    if (!rows)
        return NULL;
    json_t *tallies = json_object();
    while (sql_next(rows)) {
        json_t *tally = json_object();
        int column = 1;
        for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
            member_set(tally, counts[i], json_integer(sql_get_integer(rows, column++)));
        member_set(tally, "last_success_at", column_time(rows, column++));
        member_set(tally, "is_due_within_day",
                   json_boolean(sql_get_integer(rows, column++) <= now + DAY_SECONDS));
        member_set(tally, "next_run_at",
                   sql_get_integer(rows, column) < now ? json_instant(now)
                                                       : column_time(rows, column));
        member_set(tallies, sql_get_text(rows, 0), tally);
    }
    return tallies;
}

gboolean job_count_add(Store *store, const char *kind, gint64 growth, GError **error)
{
    return growth == 0 || sql_run(store,
                                  "INSERT INTO job_counts (kind, jobs) VALUES ($1, $2)"
                                  " ON CONFLICT (kind) DO UPDATE SET jobs = job_counts.jobs + $2",
                                  SQL_VALUES(sql_text(kind), sql_integer(growth)), error);
}

gboolean job_count_note_success(Store *store, const char *kind, Instant at, GError **error)
{
    return sql_run(store, "UPDATE job_counts SET succeeded_at = $2 WHERE kind = $1",
                   SQL_VALUES(sql_text(kind), sql_integer(at)), error);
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

gboolean job_tally_record_began(Store *store, Instant *began, GError **error)
{
    return sql_fetch_integer(store, "SELECT at FROM record ORDER BY number LIMIT 1", NULL, began,
                             error);
}

gboolean job_tally_first_turns(Store *store, const char *kind, FirstTurns *turns, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store,
        "SELECT (SELECT jobs FROM job_counts WHERE kind = $1), count(*), max(failures) FROM jobs"
        " WHERE kind = $1 AND succeeded_at IS NULL",
        SQL_VALUES(sql_text(kind)), error);
    *turns = (FirstTurns){0};
    if (rows && sql_next(rows))
        *turns = (FirstTurns){sql_get_integer(rows, 0), sql_get_integer(rows, 1),
                              sql_get_integer(rows, 2) > 0};
    return rows != NULL;
}
