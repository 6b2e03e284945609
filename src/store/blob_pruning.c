#include "store/blob_pruning.h"

#include "base/json_write.h"
#include "store/record_store.h"
#include "store/sql.h"

enum {
    DIGEST_DIGITS = 64
};

/* The next run of exactly 64 hexadecimal digits before `end`, or NULL. Moves `*at` past it. */
static const char *next_digest(const char **at, const char *end)
{
    while (*at < end) {
        const char *start = *at;
        while (*at < end && g_ascii_isxdigit(**at))
            ++*at;
        if (*at - start == DIGEST_DIGITS)
            return start;
        *at += *at < end;
    }
    return NULL;
}

gboolean blobs_suspect(Store *store, const json_t *json, json_t *suspects, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    json_append(text, json, JSON_STYLE_COMPACT);
    g_autoptr(json_t) named = json_array();
    const char *at = text->str;
    for (const char *digest; (digest = next_digest(&at, text->str + text->len));)
        json_array_append_new(named, json_stringn(digest, DIGEST_DIGITS));
    if (json_array_size(named) == 0)
        return TRUE;

    g_autofree char *list = json_write(named, JSON_STYLE_COMPACT);
    g_autoptr(SqlRows) rows =
        sql_query(store, SQL_IN_LIST(store, "SELECT digest FROM blobs WHERE digest", "TEXT", ""),
                  SQL_VALUES(sql_text(list)), error);
    while (rows && sql_next(rows))
        member_set(suspects, sql_get_text(rows, 0), NULL);
    return rows != NULL;
}

/* `sql` gives a page of {key, text} after the key in $1. */
static gboolean acquit(Store *store, const char *sql, SqlValue after, json_t *suspects,
                       GError **error)
{
    g_autoptr(GString) key = g_string_new(NULL);
    while (json_object_size(suspects) > 0) {
        g_autoptr(SqlRows) rows = sql_query(store, sql, SQL_VALUES(after), error);
        if (!rows || sql_row_count(rows) == 0)
            return rows != NULL;
        while (sql_next(rows)) {
            g_autoptr(GBytes) text = sql_get_bytes(rows, 1);
            const char *at = g_bytes_get_data(text, NULL);
            const char *end = at + g_bytes_get_size(text);
            for (const char *digest; (digest = next_digest(&at, end));)
                json_object_deln(suspects, digest, DIGEST_DIGITS);
        }
        after = after.type == SQL_TEXT ? sql_text(g_string_assign(key, sql_get_text(rows, 0))->str)
                                       : sql_integer(sql_get_integer(rows, 0));
    }
    return TRUE;
}

#define PAGE_OF(table, key, text, rows)                                                            \
    "SELECT " key ", " text " FROM " table " WHERE " key " > $1 ORDER BY " key " LIMIT " rows
#define PAGE_OF_RECORD PAGE_OF("record", "number", "body", "500")

gboolean blobs_prune(Store *store, json_t *suspects, GError **error)
{
    gint64 head;
    if (!record_head(store, &head, error) ||
        !acquit(store, PAGE_OF_RECORD, sql_integer(0), suspects, error) ||
        !acquit(store, PAGE_OF("record_summaries", "entry", "body", "500"), sql_text(""), suspects,
                error) ||
        !acquit(store, PAGE_OF("blobs", "digest", "content", "2"), sql_text(""), suspects, error))
        return FALSE;
    if (json_object_size(suspects) == 0)
        return TRUE;

    /* Writers wait only for what they may have changed meanwhile. */
    g_autoptr(Transaction) transaction = store_begin_write(store, error);
    if (!transaction || !acquit(store, PAGE_OF_RECORD, sql_integer(head), suspects, error) ||
        !acquit(store, PAGE_OF("review_drafts", "entry", "gathered", "20"), sql_text(""), suspects,
                error))
        return FALSE;
    for (void *at = json_object_iter(suspects); at; at = json_object_iter_next(suspects, at))
        if (!sql_send(store, "DELETE FROM blobs WHERE digest = $1",
                      SQL_VALUES(sql_text(json_object_iter_key(at))), error))
            return FALSE;
    return transaction_commit(transaction, error);
}
