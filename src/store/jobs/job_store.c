#include "store/jobs/job_store.h"

#include "store/sql.h"

static json_t *query_plans(Store *store, const char *sql, const char *key, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(store, sql, SQL_VALUES(sql_text(key)), error);
    if (!rows)
        return NULL;
    json_t *plans = json_object();
    while (sql_next(rows))
        member_set_text(plans, sql_get_text(rows, 0), sql_get_text(rows, 1));
    return plans;
}

json_t *job_store_plans_of_subject(Store *store, const char *subject, GError **error)
{
    return query_plans(store, "SELECT kind, plan FROM jobs WHERE subject = $1", subject, error);
}

json_t *job_store_plans_of_kind(Store *store, const char *kind, GError **error)
{
    return query_plans(store, "SELECT subject, plan FROM jobs WHERE kind = $1", kind, error);
}

gboolean job_store_put(Store *store, const char *kind, const char *subject, const char *plan,
                       Instant due, gint64 place, gint64 *growth, GError **error)
{
    const SqlValue *values = SQL_VALUES(sql_text(kind), sql_text(subject), sql_text(plan),
                                        sql_integer(due), sql_integer(place));
    if (!sql_run(store,
                 "INSERT INTO jobs (kind, subject, plan, due_at, ready_ms, place)"
                 " VALUES ($1, $2, $3, $4, $4 * 1000, $5) ON CONFLICT DO NOTHING",
                 values, error))
        return FALSE;
    gint64 added = sql_changes(store);
    *growth += added;
    return added > 0 ||
           sql_run(store,
                   "UPDATE jobs SET plan = $3, due_at = $4,"
                   " ready_ms = CASE WHEN holder IS NULL THEN $4 * 1000 ELSE ready_ms END"
                   " WHERE kind = $1 AND subject = $2 AND plan <> $3",
                   values, error);
}

gboolean job_store_drop(Store *store, const char *kind, const char *subject, gint64 *growth,
                        GError **error)
{
    if (!sql_run(store, "DELETE FROM jobs WHERE kind = $1 AND subject = $2",
                 SQL_VALUES(sql_text(kind), sql_text(subject)), error))
        return FALSE;
    *growth -= sql_changes(store);
    return TRUE;
}

gboolean job_store_set_home(Store *store, const char *kind, const char *subject,
                            const char *machine, GError **error)
{
    return sql_run(store,
                   "INSERT INTO job_homes (kind, subject, machine) VALUES ($1, $2, $3)"
                   " ON CONFLICT (subject, kind) DO UPDATE SET machine = $3",
                   SQL_VALUES(sql_text(kind), sql_text(subject), sql_text(machine)), error);
}

#define CLAIM(filter, locking)                                                                     \
    "WITH chosen AS MATERIALIZED (SELECT subject FROM jobs WHERE kind = $1 AND ready_ms <= $2"     \
    " AND holder IS NULL" filter " AND NOT EXISTS (SELECT 1 FROM job_homes h"                      \
    " WHERE h.subject = jobs.subject AND h.kind = $1 AND h.machine <> $7)"                         \
    " ORDER BY ready_ms, place, subject LIMIT $5" locking                                          \
    ") UPDATE jobs SET holder = $3, ready_ms = $4 WHERE kind = $1"                                 \
    " AND subject IN (SELECT subject FROM chosen) RETURNING subject, plan, failures, place"

static int by_place(const void *a, const void *b)
{
    const Job *first = *(Job *const *)a, *second = *(Job *const *)b;
    return (first->place > second->place) - (first->place < second->place);
}

gboolean job_store_claim(Store *store, const char *kind, const char *subject, const Lease *lease,
                         guint limit, GPtrArray *jobs, GError **error)
{
    static const char *const statements[2][2] = {
        {CLAIM(" AND $6 IS NULL", ""), CLAIM(" AND subject = $6", "")},
        {CLAIM(" AND $6 IS NULL", " FOR UPDATE SKIP LOCKED"),
         CLAIM(" AND subject = $6", " FOR UPDATE SKIP LOCKED")},
    };
    g_autoptr(SqlRows) rows =
        sql_query(store, statements[store_is_postgres(store)][subject != NULL],
                  SQL_VALUES(sql_text(kind), sql_integer(lease->now_ms), sql_text(lease->holder),
                             sql_integer(lease->until_ms), sql_integer(limit), sql_text(subject),
                             sql_text(lease->machine)),
                  error);
    if (!rows)
        return FALSE;
    while (sql_next(rows)) {
        Job *job = g_new0(Job, 1);
        job->subject = g_strdup(sql_get_text(rows, 0));
        job->plan = g_strdup(sql_get_text(rows, 1));
        job->failures = (int)sql_get_integer(rows, 2);
        job->place = sql_get_integer(rows, 3);
        g_ptr_array_add(jobs, job);
    }
    g_ptr_array_sort(jobs, by_place); /* RETURNING keeps no order */
    return TRUE;
}

/* Changes many rows. Two such statements could deadlock in PostgreSQL unless they take turns. */
static gboolean run_in_turn(Store *store, const char *sql, const SqlValue *values, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(store, error);
    return transaction && sql_run(store, sql, values, error) &&
           transaction_commit(transaction, error);
}

gboolean job_store_renew(Store *store, const Lease *lease, GError **error)
{
    return run_in_turn(store, "UPDATE jobs SET ready_ms = $2 WHERE holder = $1",
                       SQL_VALUES(sql_text(lease->holder), sql_integer(lease->until_ms)), error);
}

/* A job that was planned anew while it ran keeps the time that planning gave it. */
#define FINISH(changes)                                                                            \
    "UPDATE jobs SET holder = NULL,"                                                               \
    " ready_ms = CASE WHEN plan = $4 THEN $5 ELSE due_at * 1000 END" changes                       \
    " WHERE kind = $1 AND subject = $2 AND holder = $3"
#define NOTE_OUTCOME ", finished_ms = $6, outcome = $7, reason = $8"

gboolean job_store_finish(Store *store, const char *kind, const Job *job, const Lease *lease,
                          gint64 next_ms, gboolean *was_held, GError **error)
{
    static const char *const statements[] = {
        [JOB_UNFINISHED] = FINISH(""),
        [JOB_DONE] = FINISH(NOTE_OUTCOME
                            ", succeeded_at = $6 / 1000, failures = 0, failure = NULL, losses = 0,"
                            " due_at = CASE WHEN plan = $4 THEN $5 / 1000"
                            " ELSE due_at END"),
        [JOB_FAILED] =
            FINISH(NOTE_OUTCOME ", failures = failures + 1, failure = $8, failed_at = $6 / 1000"),
        [JOB_POSTPONED] = FINISH(NOTE_OUTCOME),
        [JOB_SKIPPED] = FINISH(NOTE_OUTCOME),
    };
    if (!sql_run(store, statements[job->outcome],
                 SQL_VALUES(sql_text(kind), sql_text(job->subject), sql_text(lease->holder),
                            sql_text(job->plan), sql_integer(next_ms), sql_integer(lease->now_ms),
                            sql_integer(job->outcome), sql_text(job->reason)),
                 error))
        return FALSE;
    *was_held = sql_changes(store) > 0;
    return TRUE;
}

gboolean job_store_release(Store *store, const char *holder, GError **error)
{
    return run_in_turn(store, "UPDATE jobs SET holder = NULL, ready_ms = 0 WHERE holder = $1",
                       SQL_VALUES(sql_text(holder)), error);
}

json_t *job_store_note_losses(Store *store, const char *holder, gint64 by_ms, GError **error)
{
    g_autoptr(SqlRows) rows =
        sql_query(store,
                  "UPDATE jobs SET losses = losses + 1 WHERE holder = $1 AND ready_ms <= $2"
                  " RETURNING kind, subject, plan, failures, losses",
                  SQL_VALUES(sql_text(holder), sql_integer(by_ms)), error);
    json_t *jobs = rows ? json_array() : NULL;
    while (rows && sql_next(rows))
        json_array_append_new(jobs, json_pack("{ss ss ss sI sI}", "kind", sql_get_text(rows, 0),
                                              "subject", sql_get_text(rows, 1), "plan",
                                              sql_get_text(rows, 2), "failures",
                                              (json_int_t)sql_get_integer(rows, 3), "losses",
                                              (json_int_t)sql_get_integer(rows, 4)));
    return jobs;
}

json_t *job_store_leases(Store *store, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store, "SELECT holder, min(ready_ms) FROM jobs WHERE holder IS NOT NULL GROUP BY holder",
        NULL, error);
    json_t *leases = rows ? json_object() : NULL;
    while (rows && sql_next(rows))
        member_set(leases, sql_get_text(rows, 0), json_integer(sql_get_integer(rows, 1)));
    return leases;
}

GStrv job_store_holders(Store *store, const char *kind, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store,
        "SELECT DISTINCT holder FROM jobs WHERE holder IS NOT NULL AND ($1 IS NULL OR kind = $1)",
        SQL_VALUES(sql_text(kind)), error);
    if (!rows)
        return NULL;
    g_autoptr(GStrvBuilder) holders = g_strv_builder_new();
    while (sql_next(rows))
        g_strv_builder_add(holders, sql_get_text(rows, 0));
    return g_strv_builder_end(holders);
}

gboolean job_store_is_held(Store *store, const char *kind, const char *subject, gboolean *is_held,
                           GError **error)
{
    gint64 count = 0;
    gboolean done =
        sql_fetch_integer(store, "SELECT count(holder) FROM jobs WHERE kind = $1 AND subject = $2",
                          SQL_VALUES(sql_text(kind), sql_text(subject)), &count, error);
    *is_held = count > 0;
    return done;
}

#define HASTEN "UPDATE jobs SET ready_ms = $1 WHERE holder IS NULL AND ready_ms > $1"

gboolean job_store_hasten(Store *store, const char *kind, const char *subject, gint64 now_ms,
                          GError **error)
{
    return run_in_turn(store,
                       subject ? HASTEN " AND kind = $2 AND subject = $3"
                               : HASTEN " AND kind = $2 AND $3 IS NULL",
                       SQL_VALUES(sql_integer(now_ms), sql_text(kind), sql_text(subject)), error);
}

gboolean job_store_hasten_periodic(Store *store, const char *kind, gint64 period, Instant horizon,
                                   gint64 now_ms, GError **error)
{
    return run_in_turn(store,
                       HASTEN " AND kind = $2 AND ready_ms <= $3 * 1000 AND outcome = $4"
                              " AND due_at - succeeded_at = $5",
                       SQL_VALUES(sql_integer(now_ms), sql_text(kind), sql_integer(horizon),
                                  sql_integer(JOB_DONE), sql_integer(period)),
                       error);
}

gboolean job_store_hasten_skipped(Store *store, gint64 now_ms, GError **error)
{
    return run_in_turn(store, HASTEN " AND outcome = $2 AND due_at * 1000 <= $1",
                       SQL_VALUES(sql_integer(now_ms), sql_integer(JOB_SKIPPED)), error);
}

gboolean job_store_postpone_ready(Store *store, const char *kind, const Job *job, gint64 now_ms,
                                  gint64 until_ms, GError **error)
{
    return run_in_turn(store,
                       "UPDATE jobs SET ready_ms = $3, finished_ms = $2, outcome = $4, reason = $5"
                       " WHERE kind = $1 AND ready_ms <= $2 AND holder IS NULL",
                       SQL_VALUES(sql_text(kind), sql_integer(now_ms), sql_integer(until_ms),
                                  sql_integer(JOB_POSTPONED), sql_text(job->reason)),
                       error);
}

gboolean job_store_count_ready(Store *store, const char *kind, gint64 now_ms, gint64 limit,
                               gint64 *count, GError **error)
{
    return sql_fetch_integer(
        store,
        "SELECT count(*) FROM (SELECT 1 FROM jobs WHERE kind = $1 AND ready_ms <= $2 LIMIT $3) r",
        SQL_VALUES(sql_text(kind), sql_integer(now_ms), sql_integer(limit)), count, error);
}

#define AT_MOST(column, limit)                                                                     \
    column " = CASE WHEN " column " > " limit " THEN " limit " ELSE " column " END"

gboolean job_store_bring_back(Store *store, Instant now, GError **error)
{
    const SqlValue *values = SQL_VALUES(sql_integer(now), sql_integer(JOB_NEVER));
    return sql_run(store, "UPDATE jobs SET due_at = $1 WHERE due_at > $1 AND due_at < $2", values,
                   error) &&
           sql_run(store,
                   "UPDATE jobs SET ready_ms = $1 * 1000 WHERE ready_ms > $1 * 1000 AND ready_ms < "
                   "$2 * 1000",
                   values, error) &&
           sql_run(
               store,
               "UPDATE jobs SET finished_ms = NULL, " AT_MOST("succeeded_at", "$1") ", " AT_MOST(
                   "failed_at", "$1") " WHERE finished_ms > $1 * 1000",
               values, error) &&
           sql_run(store, "UPDATE job_counts SET succeeded_at = $1 WHERE succeeded_at > $1", values,
                   error);
}
