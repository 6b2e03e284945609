#include "store/score_store.h"

#include "rules/signal_fold.h"
#include "rules/standing.h"
#include "rules/summary.h"
#include "rules/trust.h"
#include "store/driver.h"
#include "store/projection.h"
#include "store/record_store.h"

#include <math.h>

#define MOVE_SECONDS (MOVE_DAYS * DAY_SECONDS)
#define LONGEST_MOVE_SECONDS (LONGEST_MOVE_DAYS * DAY_SECONDS)

static gint64 in_tenths(double score)
{
    return llround(score * 10);
}

static json_t *score_in(const SqlRows *rows, int column)
{
    return json_real((double)sql_get_integer(rows, column) / 10);
}

static ScorePoint point_after(const Entry *entry, const Row *row)
{
    ScorePoint point = {
        .at = row_is_about(row, TOPIC_SIGNALS) ? MIN(entry_observed_at(entry), row->at) : row->at,
        .trust = in_tenths(trust_of(entry).score),
        .ceiling = in_tenths(trust_assuming(entry, unknown_signals(entry)).score),
        .health = in_tenths(health_of(entry)),
    };
    for (const Term *term = trust_terms; term->maximum > 0; term++)
        if (entry->signals[term->signal].value)
            point.known |= SIGNAL_BIT(term->signal);
    return point;
}

static gboolean forget_move(Store *store, const char *id, GError **error)
{
    return sql_run(store, "DELETE FROM score_moves WHERE entry = $1", SQL_VALUES(sql_text(id)),
                   error);
}

/* A point is made only when a score changes, so the record tells how long it went on being seen.
 * `*seen` begins as the point's own time. */
static gboolean find_last_seen(Store *store, const char *id, gint64 next_point, Instant *seen,
                               GError **error)
{
    g_autoptr(GPtrArray) rows = record_rows_of(store, id, next_point - 1, error);
    for (guint i = 0; rows && i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        Instant observed_at = member_instant(row->body, "observed_at");
        if (row_is_about(row, TOPIC_SIGNALS) && !row->retracted_by)
            *seen = MAX(*seen, observed_at == INSTANT_UNKNOWN ? row->at : observed_at);
    }
    return rows != NULL;
}

/* The score that stood MOVE_DAYS before `point`, or the one after it if nobody had looked lately.
 */
static gboolean find_start(Store *store, const char *id, const ScorePoint *point, ScorePoint *start,
                           GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store,
        "SELECT trust, at, number FROM score_points WHERE entry = $1 AND known = $2 AND number >="
        " coalesce((SELECT number FROM score_points WHERE entry = $1 AND at <= $3"
        " ORDER BY number DESC LIMIT 1), 0) ORDER BY number LIMIT 2",
        SQL_VALUES(sql_text(id), sql_integer(point->known), sql_integer(point->at - MOVE_SECONDS)),
        error);
    *start = *point;
    if (!rows || !sql_next(rows))
        return rows != NULL;
    *start = (ScorePoint){.trust = sql_get_integer(rows, 0), .at = sql_get_integer(rows, 1)};
    if (point->at - start->at <= LONGEST_MOVE_SECONDS || !sql_next(rows))
        return TRUE;
    if (!find_last_seen(store, id, sql_get_integer(rows, 2), &start->at, error))
        return FALSE;
    start->at = MIN(start->at, point->at - MOVE_SECONDS);
    if (point->at - start->at > LONGEST_MOVE_SECONDS)
        *start = (ScorePoint){.trust = sql_get_integer(rows, 0), .at = sql_get_integer(rows, 1)};
    return TRUE;
}

static gboolean note_move(Store *store, const char *id, const ScorePoint *point, GError **error)
{
    ScorePoint start;
    if (!find_start(store, id, point, &start, error))
        return FALSE;
    gint64 change = point->trust - start.trust;
    if (ABS(change) < in_tenths(SCORE_MOVE_POINTS))
        return forget_move(store, id, error);
    return sql_run(store,
                   "INSERT INTO score_moves (entry, change, since, at) VALUES ($1, $2, $3, $4)"
                   " ON CONFLICT (entry) DO UPDATE SET change = $2, since = $3, at = $4",
                   SQL_VALUES(sql_text(id), sql_integer(change), sql_integer(start.at),
                              sql_integer(point->at)),
                   error);
}

static void remember_point(Store *store, const Entry *entry, ScorePoint point)
{
    store->memory.last_point.first_row = entry->first_row;
    store->memory.last_point.point = point;
}

/* `*last` is borrowed, and NULL when the entry has no point. */
static gboolean find_last_point(Store *store, const Entry *entry, const ScorePoint **last,
                                GError **error)
{
    *last = &store->memory.last_point.point;
    if (store->memory.last_point.first_row == entry->first_row)
        return TRUE;
    g_autoptr(SqlRows) rows = sql_query(store,
                                        "SELECT at, trust, ceiling, health, known FROM score_points"
                                        " WHERE entry = $1 ORDER BY number DESC LIMIT 1",
                                        SQL_VALUES(sql_text(entry->id)), error);
    if (rows && sql_next(rows))
        remember_point(store, entry,
                       (ScorePoint){sql_get_integer(rows, 0), sql_get_integer(rows, 1),
                                    sql_get_integer(rows, 2), sql_get_integer(rows, 3),
                                    sql_get_integer(rows, 4)});
    else
        *last = NULL;
    return rows != NULL;
}

static gboolean note_owed_move(Store *store, const Entry *entry, GError **error)
{
    gboolean is_owed = store->memory.owes_move;
    store->memory.owes_move = FALSE;
    return !is_owed || note_move(store, entry->id, &store->memory.last_point.point, error);
}

static gboolean delete_points(Store *store, const Entry *entry, const char *sql,
                              const SqlValue *values, GError **error)
{
    store->memory.last_point.first_row = 0;
    return note_owed_move(store, entry, error) && sql_run(store, sql, values, error);
}

static gboolean insert_point(Store *store, const Entry *entry, const Row *row, ScorePoint point,
                             GError **error)
{
    remember_point(store, entry, point);
    return sql_send(store,
                    "INSERT INTO score_points (entry, number, at, trust, ceiling, health, known)"
                    " VALUES ($1, $2, $3, $4, $5, $6, $7)",
                    SQL_VALUES(sql_text(entry->id), sql_integer(row->number), sql_integer(point.at),
                               sql_integer(point.trust), sql_integer(point.ceiling),
                               sql_integer(point.health), sql_integer(point.known)),
                    error);
}

static gboolean add_point(Store *store, const Entry *entry, const Row *row, GError **error)
{
    /* The row that added an entry brought no evidence, so an import need not ask. */
    if (row->number == entry->first_row + 1)
        return insert_point(store, entry, row, point_after(entry, row), error);
    if (member_is_true(row->body, CLOCK_SET_BACK) &&
        !delete_points(store, entry, "DELETE FROM score_points WHERE entry = $1 AND at > $2",
                       SQL_VALUES(sql_text(entry->id), sql_integer(row->at + 2 * DAY_SECONDS)),
                       error))
        return FALSE;
    const ScorePoint *last;
    if (!find_last_point(store, entry, &last, error))
        return FALSE;
    ScorePoint point = point_after(entry, row);
    gboolean is_first = !last;
    if (last) {
        if (point.trust == last->trust && point.ceiling == last->ceiling &&
            point.health == last->health && point.known == last->known)
            return TRUE;
        point.at = MAX(point.at, last->at);
    }
    /* Each move replaces the one before, so a replay needs only the last. */
    store->memory.owes_move = !is_first;
    return insert_point(store, entry, row, point, error) &&
           (store->memory.is_replaying || note_owed_move(store, entry, error));
}

static gboolean update(Store *store, const Entry *entry, const Row *row, const json_t *events,
                       GError **error)
{
    gboolean is_of_subject = row_is_about(row, TOPIC_CLAIMS) || row_is_about(row, TOPIC_LINK);
    gboolean is_of_evidence = row_is_about(row, TOPIC_SIGNALS) || row_is_about(row, TOPIC_SUMMARY);
    if (!events || (!is_of_subject && !is_of_evidence && !row_is_about(row, TOPIC_STATE)))
        return TRUE;
    if (trust_is_measured(entry))
        return add_point(store, entry, row, error);

    /* Its evidence has gone with its repository, so any points were those of something else. */
    if (row->number == entry->first_row)
        return TRUE;
    return delete_points(store, entry, "DELETE FROM score_points WHERE entry = $1",
                         SQL_VALUES(sql_text(entry->id)), error) &&
           forget_move(store, entry->id, error);
}

static gboolean forget(Store *store, const Entry *entry, G_GNUC_UNUSED const GPtrArray *removed,
                       const Row *summary, GError **error)
{
    if (!delete_points(store, entry, "DELETE FROM score_points WHERE entry = $1 AND number <= $2",
                       SQL_VALUES(sql_text(entry->id), sql_integer(summary->number)), error))
        return FALSE;
    return sql_changes(store) == 0 ||
           insert_point(store, entry, summary, point_after(entry, summary), error);
}

static const char *const tables[] = {"score_points", "score_moves", NULL};

const Projection scores_projection = {tables, update, forget, .tells_history = TRUE,
                                      .end_replay = note_owed_move};

json_t *score_series(Store *store, const char *entry_id, int limit, GError **error)
{
    g_autoptr(SqlRows) rows =
        sql_query(store,
                  "SELECT number, at, trust, ceiling, health, known FROM score_points"
                  " WHERE entry = $1 ORDER BY number DESC LIMIT $2",
                  SQL_VALUES(sql_text(entry_id), sql_integer(limit)), error);
    if (!rows)
        return NULL;
    json_t *series = json_array();
    for (gint64 later_known = 0; sql_next(rows); later_known = sql_get_integer(rows, 5)) {
        if (json_array_size(series) > 0 && later_known != sql_get_integer(rows, 5))
            member_set(json_array_get(series, 0), "has_other_signals", json_true());
        json_array_insert_new(series, 0,
                              json_pack("{s:I, s:o, s:o, s:o, s:o, s:b}", "row",
                                        (json_int_t)sql_get_integer(rows, 0), "at",
                                        json_instant(sql_get_integer(rows, 1)), "trust",
                                        score_in(rows, 2), "ceiling", score_in(rows, 3), "health",
                                        score_in(rows, 4), "has_other_signals", FALSE));
    }
    return series;
}

/* CROSS JOIN holds SQLite to the order of the index, which is read only as far as the limit. */
#define SELECT_MOVES(comparison, direction)                                                        \
    "SELECT m.entry, m.change, m.since FROM score_moves m CROSS JOIN entries e"                    \
    " WHERE e.id = m.entry AND m.change " comparison " 0 AND m.at > $1 AND e.is_public = 1"        \
    " AND m.at - m.since <= $4 AND ($2 IS NULL OR e.kind = $2) ORDER BY m.change " direction       \
    ", m.entry " direction " LIMIT $3"

json_t *score_moves(Store *store, const MoveQuery *query, GError **error)
{
    g_autoptr(SqlRows) rows =
        sql_query(store, query->falling ? SELECT_MOVES("<", "ASC") : SELECT_MOVES(">", "DESC"),
                  SQL_VALUES(sql_integer(query->now - MOVE_SECONDS), sql_text(query->kind),
                             sql_integer(query->limit), sql_integer(LONGEST_MOVE_SECONDS)),
                  error);
    if (!rows)
        return NULL;
    json_t *moves = json_array();
    while (sql_next(rows))
        json_array_append_new(moves, json_pack("{s:s, s:o, s:o}", "id", sql_get_text(rows, 0),
                                               "change", score_in(rows, 1), "since",
                                               json_instant(sql_get_integer(rows, 2))));
    return moves;
}
