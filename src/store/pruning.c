#include "store/pruning.h"

#include "base/json_write.h"
#include "rules/summary.h"
#include "store/record_store.h"
#include "store/sql.h"

#include <string.h>

enum {
    ROWS_AT_ONCE = 20000
};

gboolean pruning_allow(Store *store, GError **error)
{
    return sql_run(store, "INSERT INTO pruning (is_under_way) VALUES (1)", NULL, error);
}

gboolean pruning_forbid(Store *store, GError **error)
{
    return sql_run(store, "DELETE FROM pruning", NULL, error);
}

/* What is left of a row of record_members without the batches up to `last`. */
static char *members_after(const char *numbers, gint64 last)
{
    GString *left = g_string_new(NULL);
    for (const char *start = numbers; *start; start = numbers) {
        gint64 number = record_next_member(&numbers);
        if (number <= 0)
            break;
        if (number > last)
            g_string_append_len(left, start, numbers - start);
    }
    return g_string_free(left, FALSE);
}

static gboolean leave_batches(Store *store, const Entry *entry, gint64 last, GError **error)
{
    SqlValue first_row = sql_integer(entry->first_row);
    g_autoptr(SqlRows) rows =
        sql_query(store, "SELECT period, numbers FROM record_members WHERE first_row = $1",
                  SQL_VALUES(first_row), error);
    while (rows && sql_next(rows)) {
        g_autofree char *left = members_after(sql_get_text(rows, 1), last);
        if (strlen(left) < strlen(sql_get_text(rows, 1)) &&
            !sql_send(
                store,
                *left
                    ? "UPDATE record_members SET numbers = $3 WHERE first_row = $1 AND period = $2"
                    : "DELETE FROM record_members WHERE first_row = $1 AND period = $2",
                SQL_VALUES(first_row, sql_integer(sql_get_integer(rows, 0)), sql_text(left)),
                error))
            return FALSE;
    }
    return rows != NULL;
}

gboolean prune_rows(Store *store, const Entry *entry, const GPtrArray *removed, const Row *summary,
                    GError **error)
{
    g_autoptr(GString) numbers = g_string_new("[0");
    for (guint i = 0; i < removed->len; i++)
        json_append_integer(g_string_append_c(numbers, ','),
                            ((const Row *)removed->pdata[i])->number);
    g_autofree char *body = json_write(summary->body, JSON_STYLE_COMPACT);
    return sql_send(
               store,
               SQL_IN_LIST(store, "DELETE FROM record WHERE entry = $2 AND number", "BIGINT", ""),
               SQL_VALUES(sql_text(g_string_append_c(numbers, ']')->str), sql_text(entry->id)),
               error) &&
           leave_batches(store, entry, summary->number, error) &&
           sql_send(store,
                    "INSERT INTO record_summaries (entry, number, at, body) VALUES ($1, $2, $3, $4)"
                    " ON CONFLICT (entry) DO UPDATE SET number = $2, at = $3, body = $4",
                    SQL_VALUES(sql_text(entry->id), sql_integer(summary->number),
                               sql_integer(summary->at), sql_text(body)),
                    error);
}

gboolean prune_batch_rows(Store *store, gint64 *next, gint64 before, GError **error)
{
    gint64 first = before;
    if (!sql_fetch_integer(store, "SELECT min(number) FROM record WHERE number >= $1",
                           SQL_VALUES(sql_integer(*next)), &first, error))
        return FALSE;
    *next = MIN(first + ROWS_AT_ONCE, before);
    return sql_run(store,
                   "DELETE FROM record WHERE number >= $1 AND number < $2 AND entry IS NULL AND "
                   "topic IN " ROUTINE_TOPICS_SQL,
                   SQL_VALUES(sql_integer(first), sql_integer(*next)), error);
}

gboolean prune_documents(Store *store, const char *entry_id, gint64 first, gint64 *count,
                         GError **error)
{
#define OF_STANDING(column)                                                                        \
    "(SELECT " column " FROM published_entries WHERE entry = $1 AND publication <= $2 ORDER BY "   \
    "publication DESC LIMIT 1)"
    if (!sql_run(store,
                 "DELETE FROM published_entries WHERE entry = $1 AND publication < " OF_STANDING(
                     "publication") " AND publication <> " OF_STANDING("base"),
                 SQL_VALUES(sql_text(entry_id), sql_integer(first)), error))
        return FALSE;
    *count += sql_changes(store);
    return TRUE;
}

gboolean prune_rankings(Store *store, gint64 first, gint64 *count, GError **error)
{
    if (!sql_run(store,
                 "DELETE FROM rankings WHERE id < $1 AND id < (SELECT max(id) FROM rankings)",
                 SQL_VALUES(sql_integer(first)), error))
        return FALSE;
    *count = sql_changes(store);
    /* Each database does only its own form in one pass. */
    return *count == 0 ||
           (sql_run(store,
                    "DELETE FROM ranking_places WHERE ranking < (SELECT min(id) FROM rankings)",
                    NULL, error) &&
            sql_run(store,
                    store_is_postgres(store) ? "DELETE FROM ranking_documents WHERE digest IN"
                                               " (SELECT digest FROM ranking_documents EXCEPT "
                                               "SELECT digest FROM ranking_places)"
                                             : "DELETE FROM ranking_documents WHERE digest NOT IN "
                                               "(SELECT digest FROM ranking_places)",
                    NULL, error));
}
