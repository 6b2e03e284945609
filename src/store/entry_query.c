#include "store/entry_query.h"

#include "base/text.h"
#include "rules/trust.h"
#include "store/entry_table.h"
#include "store/search_words.h"

#include <string.h>

enum {
    DEFAULT_PAGE = 50,
    WALK_PAGE = 250,
};

static const char *const sort_names[] = {"trust", "health", "id"};
static const char *const order_columns[] = {"trust_order", "health_order", "0"};

/* A query's SQL. Its text varies with which filters are set, never with their values. */
typedef struct {
    GString *sql;
    char *words;
    char *key;
    gint64 after_order;
    const char *after_id;
} Selection;

static void selection_clear(Selection *selection)
{
    g_string_free(selection->sql, TRUE);
    g_free(selection->words);
    g_free(selection->key);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Selection, selection_clear)

gboolean entry_sort_parse(const char *name, EntrySort *sort, GError **error)
{
    int position = text_position(name, sort_names, G_N_ELEMENTS(sort_names));
    if (position < 0)
        return fail(error, ERROR_INPUT, "cannot sort by '%s'; use trust, health or id", name);
    *sort = (EntrySort)position;
    return TRUE;
}

/* A cursor is the last entry's order, a dot and its id. */
static gboolean read_cursor(Selection *selection, const char *cursor, GError **error)
{
    char *end = NULL;
    selection->after_order = g_ascii_strtoll(cursor, &end, 10);
    selection->after_id = end + 1;
    return (end > cursor && *end == '.') ||
           fail(error, ERROR_INPUT, "the cursor is not one that this list gave");
}

static void add_search(Selection *selection, const Store *store, const char *text)
{
    selection->words = search_query(text, store_is_postgres(store));
    if (!*selection->words)
        g_string_append(selection->sql, " AND 1 = 0");
    else if (store_is_postgres(store))
        g_string_append(
            selection->sql,
            " AND first_row IN (SELECT first_row FROM entry_words WHERE words @@ $1::tsquery)");
    else
        g_string_append(
            selection->sql,
            " AND first_row IN (SELECT rowid FROM entry_words WHERE entry_words MATCH $1)");
}

static gboolean add_filters(Selection *selection, const Store *store, const EntryQuery *query,
                            GError **error)
{
    GString *sql = selection->sql;
    g_string_append(sql, query->include_private ? " FROM entries WHERE 1 = 1"
                                                : " FROM entries WHERE is_public = 1");
    if (query->text)
        add_search(selection, store, query->text);
    if (query->kind)
        g_string_append(sql, " AND kind = $2");
    if (query->category)
        g_string_append(sql, " AND category = $3");
    selection->key = stored_key(query->key);
    if (query->key)
        g_string_append(sql, " AND first_row IN (SELECT first_row FROM entry_keys WHERE key = $4)");
    if (query->states)
        g_string_append(sql, " AND ($5 >> CAST(state AS INTEGER)) & 1 = 1");
    if (query->changed_after_row)
        g_string_append(sql, " AND last_row > $6");
    if (!query->cursor)
        return TRUE;
    if (query->sort == SORT_ID)
        g_string_append(sql, " AND id > $8");
    else
        g_string_append_printf(sql, " AND (%s, id) > ($7, $8)", order_columns[query->sort]);
    return read_cursor(selection, query->cursor, error);
}

static SqlRows *run_selection(Store *store, const Selection *selection, const EntryQuery *query,
                              gint64 limit, GError **error)
{
    return sql_query(store, selection->sql->str,
                     SQL_VALUES(sql_text(selection->words), sql_text(query->kind),
                                sql_text(query->category), sql_text(selection->key),
                                sql_integer(query->states), sql_integer(query->changed_after_row),
                                sql_integer(selection->after_order), sql_text(selection->after_id),
                                sql_integer(limit)),
                     error);
}

GPtrArray *entry_query_page(Store *store, const EntryQuery *query, char **next_cursor,
                            GError **error)
{
    const char *order = order_columns[query->sort];
    g_auto(Selection) selection = {g_string_new(NULL)};
    g_string_printf(selection.sql, "SELECT data, %s, id", order);
    if (!add_filters(&selection, store, query, error))
        return NULL;
    if (query->sort == SORT_ID)
        g_string_append(selection.sql, " ORDER BY id LIMIT $9");
    else
        g_string_append_printf(selection.sql, " ORDER BY %s, id LIMIT $9", order);

    /* One row more than the page tells whether there is another page. */
    guint limit = query->limit > 0 ? (guint)query->limit : DEFAULT_PAGE;
    g_autoptr(SqlRows) rows = run_selection(store, &selection, query, (gint64)limit + 1, error);
    GPtrArray *entries = rows ? entries_from_rows(rows, limit, error) : NULL;
    if (next_cursor)
        *next_cursor = NULL;
    if (next_cursor && entries && entries->len == limit) {
        g_autofree char *cursor =
            g_strconcat(sql_get_text(rows, 1), ".", sql_get_text(rows, 2), NULL);
        if (sql_next(rows))
            *next_cursor = g_steal_pointer(&cursor);
    }
    return entries;
}

gboolean entry_query_each(Store *store, const EntryQuery *query, EntryVisitor visit, gpointer data,
                          GError **error)
{
    EntryQuery page = *query;
    page.limit = WALK_PAGE;
    g_autofree char *cursor = g_strdup(query->cursor);
    do {
        g_autofree char *this_page = g_steal_pointer(&cursor);
        page.cursor = this_page;
        g_autoptr(GPtrArray) entries = entry_query_page(store, &page, &cursor, error);
        if (!entries)
            return FALSE;
        for (guint i = 0; i < entries->len; i++)
            if (!visit(entries->pdata[i], data, error))
                return FALSE;
    } while (cursor);
    return TRUE;
}

gboolean entry_query_count(Store *store, const EntryQuery *query, gint64 *count, GError **error)
{
    g_auto(Selection) selection = {g_string_new("SELECT count(*)")};
    if (!add_filters(&selection, store, query, error))
        return FALSE;
    g_autoptr(SqlRows) rows = run_selection(store, &selection, query, 0, error);
    *count = rows && sql_next(rows) ? sql_get_integer(rows, 0) : 0;
    return rows != NULL;
}

gboolean entry_query_rank(Store *store, const Entry *entry, gint64 *rank, GError **error)
{
    Trust trust = trust_of(entry);
    return sql_fetch_integer(store,
                             "SELECT count(*) + 1 FROM entries WHERE is_public = 1 AND kind = $1"
                             " AND (trust_order, id) < ($2, $3)",
                             SQL_VALUES(sql_text(entry_kind(entry)),
                                        sql_integer(score_order(trust.is_scored, trust.score)),
                                        sql_text(entry->id)),
                             rank, error);
}

json_t *entry_query_categories(Store *store, const char *kind, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store,
        "SELECT category, count(*) FROM entries WHERE is_public = 1 AND category IS NOT NULL"
        " AND ($1 IS NULL OR kind = $1) GROUP BY category ORDER BY 2 DESC, 1 LIMIT 100",
        SQL_VALUES(sql_text(kind)), error);
    if (!rows)
        return NULL;
    json_t *categories = json_array();
    while (sql_next(rows))
        json_array_append_new(categories, json_pack("{s:s, s:I}", "name", sql_get_text(rows, 0),
                                                    "count", (json_int_t)sql_get_integer(rows, 1)));
    return categories;
}
