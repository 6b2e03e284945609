#include "store/record_store.h"

#include "base/json_write.h"
#include "base/text.h"
#include "rules/summary.h"
#include "store/driver.h"

#include <string.h>

enum {
    MEMBER_PERIOD_DAYS = 16,
    MEMBER_BASE = 36,
    MAX_KNOWN_BATCHES = 4000,
};

gboolean record_head(Store *store, gint64 *number, GError **error)
{
    *number = store->memory.record_head;
    return *number > 0 ||
           sql_fetch_integer(store, "SELECT max(number) FROM record", NULL, number, error);
}

gboolean record_position_at(Store *store, Instant time, gint64 *number, GError **error)
{
    *number = 0;
    /* After a clock was set back, the last such row need not have the latest time. It is sought
     * among those of two days, which spares reading every row since. */
    return sql_fetch_integer(
        store,
        "SELECT coalesce("
        "(SELECT number FROM record WHERE number = (SELECT max(number) FROM record) AND at <= $1),"
        " (SELECT max(number + 0) FROM record WHERE at <= $1"
        " AND at >= (SELECT max(at) FROM record WHERE at <= $1) - $2), 0)",
        SQL_VALUES(sql_integer(time), sql_integer(2 * DAY_SECONDS)), number, error);
}

gboolean record_append(Store *store, const char *entry_id, Row *row, GError **error)
{
    g_assert(store->is_writing);
    gint64 head;
    if (!record_head(store, &head, error))
        return FALSE;
    g_autofree char *body = json_write(row->body, JSON_STYLE_COMPACT);
    if (!sql_send(store,
                  "INSERT INTO record (number, entry, type, topic, actor, at, body)"
                  " VALUES ($1, $2, $3, $4, $5, $6, $7)",
                  SQL_VALUES(sql_integer(head + 1), sql_text(entry_id),
                             sql_text(row_type_name(row->type)), sql_text(row->topic),
                             sql_text(row->actor), sql_integer(row->at), sql_text(body)),
                  error))
        return FALSE;
    row->number = store->memory.record_head = head + 1;
    return TRUE;
}

/* As record_members holds it. */
static ShortText member_mark(gint64 number)
{
    ShortText mark = {" "};
    size_t length = 1;
    for (gint64 left = number; left > 0; left /= MEMBER_BASE)
        length++;
    for (; number > 0; number /= MEMBER_BASE)
        mark.text[--length] = "0123456789abcdefghijklmnopqrstuvwxyz"[number % MEMBER_BASE];
    return mark;
}

gint64 record_next_member(const char **numbers)
{
    char *end = NULL;
    gint64 number = g_ascii_strtoll(*numbers, &end, MEMBER_BASE);
    *numbers = end;
    return number;
}

gboolean record_add_member(Store *store, const Row *batch, const Entry *entry, GError **error)
{
    return sql_send(
        store,
        "INSERT INTO record_members (first_row, period, numbers) VALUES ($1, $2, $3)"
        " ON CONFLICT (first_row, period) DO UPDATE SET numbers = record_members.numbers || $3",
        SQL_VALUES(sql_integer(entry->first_row),
                   sql_integer(batch->at / (MEMBER_PERIOD_DAYS * DAY_SECONDS)),
                   sql_text(member_mark(batch->number).text)),
        error);
}

GPtrArray *record_query(Store *store, const char *sql, const SqlValue *values, GError **error)
{
    g_autoptr(SqlRows) found = sql_query(store, sql, values, error);
    if (!found)
        return NULL;
    g_autoptr(GPtrArray) rows = rows_new();
    while (sql_next(found)) {
        g_autoptr(json_t) body = sql_get_json(found, 5, NULL);
        Row row = {.number = sql_get_integer(found, 0),
                   .topic = sql_get_text(found, 2),
                   .actor = sql_get_text(found, 3),
                   .at = sql_get_integer(found, 4),
                   .body = body};
        if (!body || !row_type_parse(sql_get_text(found, 1), &row.type))
            return fail_null(error, ERROR_UNAVAILABLE,
                             "row %" G_GINT64_FORMAT " of the record is damaged", row.number);
        rows_add(rows, &row);
    }
    return g_steal_pointer(&rows);
}

/* Marks those of `rows` that some retraction among `others` names. */
static void mark_retracted(GPtrArray *rows, const GPtrArray *others)
{
    for (guint i = 0; i < others->len; i++) {
        const Row *retraction = others->pdata[i];
        if (!row_is_about(retraction, TOPIC_RETRACTION))
            continue;
        gint64 number = member_integer(retraction->body, "row", 0);
        for (guint j = 0; j < rows->len; j++) {
            Row *row = rows->pdata[j];
            /* A summary may have the number of a retracted row that it replaced. */
            if (row->number == number && !row_is_about(row, TOPIC_SUMMARY))
                row->retracted_by = retraction->number;
        }
    }
}

/* The numbers of the entry's batch rows up to `position`, as a JSON list. Those that `known` has
 * are added to `found` instead. */
static char *batches_of(Store *store, const char *entry_id, gint64 position, GHashTable *known,
                        GPtrArray *found, GError **error)
{
    g_autoptr(SqlRows) rows =
        sql_query(store,
                  "SELECT numbers FROM record_members WHERE first_row ="
                  " (SELECT number FROM record WHERE entry = $1 ORDER BY entry, number LIMIT 1)",
                  SQL_VALUES(sql_text(entry_id)), error);
    if (!rows)
        return NULL;
    GString *list = g_string_new("[0");
    while (sql_next(rows)) {
        const char *numbers = sql_get_text(rows, 0);
        for (gint64 number; (number = record_next_member(&numbers)) > 0;) {
            const Row *batch = known ? g_hash_table_lookup(known, &number) : NULL;
            if (number > position)
                continue;
            if (batch)
                rows_add(found, batch);
            else
                json_append_integer(g_string_append_c(list, ','), number);
        }
    }
    return g_string_free(g_string_append_c(list, ']'), FALSE);
}

#define SELECT_BATCHES "SELECT " RECORD_COLUMNS " FROM record r WHERE r.number"

typedef struct KnownBatches {
    GPtrArray *rows;
    GHashTable *by_number;
} KnownBatches;

KnownBatches *known_batches_new(void)
{
    KnownBatches *known = g_new(KnownBatches, 1);
    *known = (KnownBatches){rows_new(), g_hash_table_new(g_int64_hash, g_int64_equal)};
    return known;
}

void known_batches_free(KnownBatches *known)
{
    g_hash_table_unref(known->by_number);
    g_ptr_array_unref(known->rows);
    g_free(known);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KnownBatches, known_batches_free)

static int compare_numbers(gconstpointer a, gconstpointer b)
{
    gint64 first = (*(Row *const *)a)->number, second = (*(Row *const *)b)->number;
    return (first > second) - (first < second);
}

static gboolean add_batches(Store *store, const char *entry_id, gint64 position,
                            const KnownBatches *known, GPtrArray *rows, GError **error)
{
    if (known && known->rows->len >= MAX_KNOWN_BATCHES) {
        g_hash_table_remove_all(known->by_number);
        g_ptr_array_set_size(known->rows, 0);
    }
    g_autofree char *missing =
        batches_of(store, entry_id, position, known ? known->by_number : NULL, rows, error);
    if (!missing || text_equal(missing, "[0]"))
        return missing != NULL;
    GPtrArray *batches = record_query(store, SQL_IN_LIST(store, SELECT_BATCHES, "BIGINT", ""),
                                      SQL_VALUES(sql_text(missing)), error);
    if (!batches)
        return FALSE;
    for (guint i = 0; known && i < batches->len && known->rows->len < MAX_KNOWN_BATCHES; i++) {
        rows_add(known->rows, batches->pdata[i]);
        Row *kept = known->rows->pdata[known->rows->len - 1];
        g_hash_table_insert(known->by_number, &kept->number, kept);
    }
    g_ptr_array_extend_and_steal(rows, batches);
    return TRUE;
}

static GPtrArray *rows_of(Store *store, const char *entry_id, gint64 position,
                          const KnownBatches *known, GError **error)
{
    g_autoptr(GPtrArray) rows =
        record_query(store,
                     "SELECT " RECORD_COLUMNS " FROM record r WHERE r.entry = $1 AND r.number <= $2"
                     " UNION ALL SELECT number, 'observation', '" TOPIC_SUMMARY "', '" SUMMARY_ACTOR
                     "', at, body"
                     " FROM record_summaries WHERE entry = $1 AND number <= $2",
                     SQL_VALUES(sql_text(entry_id), sql_integer(position)), error);
    if (!rows || !add_batches(store, entry_id, position, known, rows, error))
        return NULL;
    g_ptr_array_sort(rows, compare_numbers);
    mark_retracted(rows, rows);
    return g_steal_pointer(&rows);
}

GPtrArray *record_rows_of(Store *store, const char *entry_id, gint64 position, GError **error)
{
    return rows_of(store, entry_id, position, store->batches, error);
}

static GPtrArray *query_latest(Store *store, const char *entry_id, const char *topic, gint64 before,
                               gint64 limit, GError **error)
{
    return record_query(
        store,
        "SELECT " RECORD_COLUMNS " FROM record r WHERE r.entry = $1 AND r.topic = $2"
        " AND r.number < $3 ORDER BY r.entry DESC, r.number DESC LIMIT $4",
        SQL_VALUES(sql_text(entry_id), sql_text(topic), sql_integer(before), sql_integer(limit)),
        error);
}

GPtrArray *record_retractions_of(Store *store, const char *entry_id, GError **error)
{
    return query_latest(store, entry_id, TOPIC_RETRACTION, RECORD_END, G_MAXINT, error);
}

GPtrArray *record_latest_rows(Store *store, const char *entry_id, const char *topic, gint64 before,
                              int limit, GError **error)
{
    g_autoptr(GPtrArray) retractions = record_retractions_of(store, entry_id, error);
    GPtrArray *rows = retractions ? query_latest(store, entry_id, topic, before,
                                                 (gint64)limit + retractions->len, error)
                                  : NULL;
    if (!rows)
        return NULL;
    mark_retracted(rows, retractions);
    for (guint i = rows->len; i-- > 0;)
        if (((const Row *)rows->pdata[i])->retracted_by)
            g_ptr_array_remove_index(rows, i);
    g_ptr_array_set_size(rows, MIN((int)rows->len, limit));
    return rows;
}

static GStrv query_ids(Store *store, const char *sql, const SqlValue *values, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(store, sql, values, error);
    if (!rows)
        return NULL;
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    while (sql_next(rows))
        g_strv_builder_add(ids, sql_get_text(rows, 0));
    return g_strv_builder_end(ids);
}

GStrv record_owners_of(Store *store, gint64 number, GError **error)
{
    const SqlValue *values = SQL_VALUES(sql_integer(number));
    g_autoptr(SqlRows) row = sql_query(
        store,
        "SELECT r.entry, s.number FROM record r LEFT JOIN record_summaries s ON s.entry = r.entry"
        " AND s.number >= r.number AND r.type <> 'decision' WHERE r.number = $1",
        values, error);
    if (!row)
        return NULL;
    if (!sql_next(row))
        return fail_null(error, ERROR_NOT_FOUND, "the record has no row %" G_GINT64_FORMAT, number);
    if (!sql_is_null(row, 1))
        return fail_null(error, ERROR_CONFLICT,
                         "row %" G_GINT64_FORMAT
                         " is older than the history that is kept, and what followed from it has "
                         "been summed up; record the right facts instead",
                         number);
    if (!sql_is_null(row, 0))
        return g_strdupv((char *[]){(char *)sql_get_text(row, 0), NULL});
    g_autofree char *pattern = g_strconcat("%", member_mark(number).text, " %", NULL);
    return query_ids(
        store,
        "SELECT r.entry FROM record_members m CROSS JOIN record r WHERE r.number = m.first_row"
        " AND m.numbers || ' ' LIKE $1 ORDER BY r.entry",
        SQL_VALUES(sql_text(pattern)), error);
}

gboolean record_each_entry_id(Store *store, IdVisitor visit, gpointer data, GError **error)
{
    g_autoptr(GString) after = g_string_new(NULL);
    for (;;) {
        g_auto(GStrv) ids = query_ids(
            store, "SELECT DISTINCT entry FROM record WHERE entry > $1 ORDER BY entry LIMIT 500",
            SQL_VALUES(sql_text(after->str)), error);
        if (!ids || !*ids)
            return ids != NULL;
        for (char **id = ids; *id; id++) {
            if (!visit(*id, data, error))
                return FALSE;
            g_string_assign(after, *id);
        }
    }
}

typedef struct {
    Store *store;
    gint64 position;
    KnownBatches *known;
    RowsVisitor visit;
    gpointer data;
} Walk;

static gboolean visit_rows(const char *id, gpointer data, GError **error)
{
    Walk *walk = data;
    g_autoptr(GPtrArray) rows = rows_of(walk->store, id, walk->position, walk->known, error);
    return rows && walk->visit(id, rows, walk->data, error);
}

/* In the order of ids, as a sweep goes, so that the members of a batch come together. */
gboolean record_each_entry(Store *store, gint64 position, RowsVisitor visit, gpointer data,
                           GError **error)
{
    g_autoptr(KnownBatches) known = known_batches_new();
    return record_each_entry_id(store, visit_rows, &(Walk){store, position, known, visit, data},
                                error);
}

/* Given both ends of a range, PostgreSQL guesses that it is short and sorts all of it each time. */
#define DIGESTED_PAGE(filter)                                                                      \
    "SELECT " RECORD_COLUMNS ", coalesce(r.entry, '') FROM record r"                               \
    " WHERE r.number > $1" filter " ORDER BY r.number LIMIT 500"

static gboolean digest_rows(Store *store, const char *sql, gint64 after, gint64 last,
                            Digest *digest, GError **error)
{
    enum {
        COLUMNS = 7
    };
    g_autoptr(Hasher) hasher = hasher_new();
    while (after < last) {
        g_autoptr(SqlRows) rows = sql_query(store, sql, SQL_VALUES(sql_integer(after)), error);
        if (!rows)
            return FALSE;
        /* Each cell with its NUL, which no cell holds. */
        while (sql_next(rows) && sql_get_integer(rows, 0) <= last)
            for (int column = 0; column < COLUMNS; column++)
                hasher_add(hasher, sql_get_text(rows, column),
                           strlen(sql_get_text(rows, column)) + 1);
        after = sql_row_count(rows) > 0 ? sql_get_integer(rows, 0) : last;
    }
    *digest = hasher_finish(hasher);
    return TRUE;
}

gboolean record_digest(Store *store, gint64 after, gint64 last, Digest *digest, GError **error)
{
    return digest_rows(store, DIGESTED_PAGE(""), after, last, digest, error);
}

gboolean record_lasting_digest(Store *store, gint64 last, Digest *digest, GError **error)
{
    return digest_rows(store, DIGESTED_PAGE(" AND r.topic NOT IN " ROUTINE_TOPICS_SQL), 0, last,
                       digest, error);
}
