#include "store/event_store.h"

#include "base/json_write.h"
#include "store/projection.h"
#include "store/sql.h"

enum {
    DEFAULT_PAGE = 50
};

static gboolean keep_events(Store *store, const Entry *entry, const Row *row, const json_t *events,
                            GError **error)
{
    for (size_t place = 0; place < json_array_size(events); place++) {
        const json_t *event = json_array_get(events, place);
        g_autofree char *body = json_write(event, JSON_STYLE_COMPACT);
        if (!sql_run(store,
                     "INSERT INTO events (number, entry, place, kind, at, body) VALUES ($1, $2, "
                     "$3, $4, $5, $6)",
                     SQL_VALUES(sql_integer(row->number), sql_text(entry->id),
                                sql_integer((gint64)place), sql_text(member_text(event, "kind")),
                                sql_integer(row->at), sql_text(body)),
                     error))
            return FALSE;
    }
    return TRUE;
}

static const char *const tables[] = {"events", NULL};

const Projection events_projection = {tables, keep_events};

#define SELECT_EVENTS(filter)                                                                      \
    "SELECT v.number, v.place, v.entry, v.at, v.body FROM events v JOIN entries e ON e.id = "      \
    "v.entry"                                                                                      \
    " WHERE (v.number, v.entry, v.place) < ($1, $2, $3) AND ($4 IS NULL OR v.kind = $4)"           \
    " AND e.is_public >= $5" filter " ORDER BY v.number DESC, v.entry DESC, v.place DESC LIMIT $7"

/* A cursor is the last event's row, place and entry, with dots between. */
static SqlRows *query_events(Store *store, const EventQuery *query, gint64 limit, GError **error)
{
    gint64 number = G_MAXINT64;
    gint64 place = 0;
    g_auto(GStrv) parts = g_strsplit(query->cursor ? query->cursor : "", ".", 3);
    if (query->cursor && (g_strv_length(parts) != 3 ||
                          !g_ascii_string_to_signed(parts[0], 10, 0, G_MAXINT64, &number, NULL) ||
                          !g_ascii_string_to_signed(parts[1], 10, 0, G_MAXINT64, &place, NULL)))
        return fail_null(error, ERROR_INPUT, "the cursor is not one that this list gave");

    return sql_query(
        store, query->entry_id ? SELECT_EVENTS(" AND v.entry = $6") : SELECT_EVENTS(""),
        SQL_VALUES(sql_integer(number), sql_text(query->cursor ? parts[2] : ""), sql_integer(place),
                   sql_text(query->kind), sql_integer(!query->include_private),
                   sql_text(query->entry_id), sql_integer(limit)),
        error);
}

json_t *event_store_page(Store *store, const EventQuery *query, char **next_cursor, GError **error)
{
    if (next_cursor)
        *next_cursor = NULL;
    size_t limit = query->limit > 0 ? (size_t)query->limit : DEFAULT_PAGE;
    g_autoptr(SqlRows) rows = query_events(store, query, (gint64)limit + 1, error);
    if (!rows)
        return NULL;

    g_autoptr(json_t) events = json_array();
    while (json_array_size(events) < limit && sql_next(rows)) {
        g_autoptr(json_t) body = sql_get_json(rows, 4, error);
        if (!body)
            return NULL;
        json_t *event =
            json_pack("{s:I, s:s, s:o}", "row", (json_int_t)sql_get_integer(rows, 0), "entry",
                      sql_get_text(rows, 2), "at", json_instant(sql_get_integer(rows, 3)));
        json_object_update_missing(event, body);
        json_array_append_new(events, event);
    }
    if (next_cursor && json_array_size(events) == limit) {
        g_autofree char *cursor = g_strjoin(".", sql_get_text(rows, 0), sql_get_text(rows, 1),
                                            sql_get_text(rows, 2), NULL);
        if (sql_next(rows))
            *next_cursor = g_steal_pointer(&cursor);
    }
    return g_steal_pointer(&events);
}
