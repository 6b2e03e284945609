#include "store/admin/dispute_store.h"

#include "store/admin/select.h"

#define SELECT_DISPUTES                                                                            \
    "SELECT number, entry, opened_at, topic, message, evidence_url, contact, status, settled_at,"  \
    " settled_by, answer FROM disputes"
#define IS_OPEN "status = '" DISPUTE_OPEN "'"

static const Column columns[] = {
    {"number", COLUMN_INTEGER},
    {"id"},
    {"opened_at", COLUMN_TIME},
    {"topic"},
    {"message"},
    {"evidence_url"},
    {"contact"},
    {"status"},
    {"settled_at", COLUMN_TIME},
    {"settled_by"},
    {"answer"},
    {0},
};

gboolean dispute_store_add(Store *store, const char *entry_id, const json_t *fields,
                           const Digest *receipt, Instant now, GError **error)
{
    return sql_run(store,
                   "INSERT INTO disputes (receipt_digest, entry, opened_at, topic, message,"
                   " evidence_url, contact, status) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
                   SQL_VALUES(sql_text(receipt->hex), sql_text(entry_id), sql_integer(now),
                              sql_text(member_text(fields, "topic")),
                              sql_text(member_text(fields, "message")),
                              sql_text(member_text(fields, "evidence_url")),
                              sql_text(member_text(fields, "contact")), sql_text(DISPUTE_OPEN)),
                   error);
}

gboolean dispute_store_get(Store *store, gint64 number, json_t **dispute, GError **error)
{
    return select_object(store, SELECT_DISPUTES " WHERE number = $1",
                         SQL_VALUES(sql_integer(number)), columns, dispute, error);
}

gboolean dispute_store_find(Store *store, const Digest *receipt, json_t **dispute, GError **error)
{
    return select_object(store, SELECT_DISPUTES " WHERE receipt_digest = $1",
                         SQL_VALUES(sql_text(receipt->hex)), columns, dispute, error);
}

json_t *dispute_store_page(Store *store, gboolean include_settled, gint64 after, int limit,
                           GError **error)
{
    const char *sql = include_settled ? SELECT_DISPUTES
                          " WHERE number > $1 ORDER BY number LIMIT $2"
                                      : SELECT_DISPUTES " WHERE number > $1 AND " IS_OPEN
                                                        " ORDER BY number LIMIT $2";
    return select_objects(store, sql, SQL_VALUES(sql_integer(after), sql_integer(limit)), columns,
                          error);
}

json_t *dispute_store_of_entry(Store *store, const char *entry_id, int limit, GError **error)
{
    return select_objects(store, SELECT_DISPUTES " WHERE entry = $1 ORDER BY number DESC LIMIT $2",
                          SQL_VALUES(sql_text(entry_id), sql_integer(limit)), columns, error);
}

gboolean dispute_store_count_open(Store *store, const char *entry_id, gint64 *count, GError **error)
{
    return sql_fetch_integer(
        store, "SELECT count(*) FROM disputes WHERE " IS_OPEN " AND entry = COALESCE($1, entry)",
        SQL_VALUES(sql_text(entry_id)), count, error);
}

gboolean dispute_store_settle(Store *store, gint64 number, const char *status,
                              const char *operator_name, const char *answer, Instant now,
                              GError **error)
{
    return sql_run(store,
                   "UPDATE disputes SET status = $2, settled_by = $3, answer = $4, settled_at = $5"
                   " WHERE number = $1",
                   SQL_VALUES(sql_integer(number), sql_text(status), sql_text(operator_name),
                              sql_text(answer), sql_integer(now)),
                   error);
}
