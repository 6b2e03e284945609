#include "store/event_store.h"

#include "base/json_write.h"
#include "rules/axis.h"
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
        if (!sql_send(store,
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

static gboolean forget(Store *store, const Entry *entry, G_GNUC_UNUSED const GPtrArray *removed,
                       const Row *summary, GError **error)
{
    return sql_send(store, "DELETE FROM events WHERE entry = $1 AND number <= $2",
                    SQL_VALUES(sql_text(entry->id), sql_integer(summary->number)), error);
}

static const char *const tables[] = {"events", NULL};

const Projection events_projection = {tables, keep_events, forget, .tells_history = TRUE};

#define SELECT_EVENTS(comparison, filter, direction)                                               \
    "SELECT v.number, v.place, v.entry, v.at, v.body FROM events v JOIN entries e ON e.id = "      \
    "v.entry"                                                                                      \
    " WHERE (v.number, v.entry, v.place) " comparison                                              \
    " ($1, $2, $3) AND ($4 IS NULL OR v.kind = $4)"                                                \
    " AND e.is_public >= $5" filter " ORDER BY v.number " direction ", v.entry " direction         \
    ", v.place " direction " LIMIT $7"

/* A cursor is an event's row, place and entry, with dots between. */
char *event_cursor_before_row(gint64 number)
{
    return g_strdup_printf("%" G_GINT64_FORMAT ".0.", number);
}

static json_t *events_from_rows(SqlRows *rows, GError **error)
{
    g_autoptr(json_t) events = json_array();
    while (sql_next(rows)) {
        g_autoptr(json_t) body = sql_get_json(rows, 4, error);
        if (!body)
            return NULL;
        json_t *event =
            json_pack("{s:I, s:s, s:o}", "row", (json_int_t)sql_get_integer(rows, 0), "entry",
                      sql_get_text(rows, 2), "at", json_instant(sql_get_integer(rows, 3)));
        member_set_printf(event, "cursor", "%s.%s.%s", sql_get_text(rows, 0), sql_get_text(rows, 1),
                          sql_get_text(rows, 2));
        json_object_update_missing(event, body);
        json_array_append_new(events, event);
    }
    return g_steal_pointer(&events);
}

static json_t *query_events(Store *store, const char *sql, const EventQuery *query, GError **error)
{
    gint64 number = G_MAXINT64;
    gint64 place = 0;
    g_auto(GStrv) parts = g_strsplit(query->cursor ? query->cursor : "", ".", 3);
    if (query->cursor && (g_strv_length(parts) != 3 ||
                          !g_ascii_string_to_signed(parts[0], 10, 0, G_MAXINT64, &number, NULL) ||
                          !g_ascii_string_to_signed(parts[1], 10, 0, G_MAXINT64, &place, NULL)))
        return fail_null(error, ERROR_INPUT, "the cursor is not one that this list gave");

    g_autoptr(SqlRows) rows = sql_query(
        store, sql,
        SQL_VALUES(sql_integer(number), sql_text(query->cursor ? parts[2] : ""), sql_integer(place),
                   sql_text(query->kind), sql_integer(!query->include_private),
                   sql_text(query->entry_id), sql_integer(query->limit)),
        error);
    return rows ? events_from_rows(rows, error) : NULL;
}

json_t *event_store_page(Store *store, const EventQuery *query, char **next_cursor, GError **error)
{
    if (!event_kind_check(query->kind, error))
        return NULL;
    size_t limit = query->limit > 0 ? (size_t)query->limit : DEFAULT_PAGE;
    EventQuery one_more = *query;
    one_more.limit = (int)limit + 1;
    json_t *events = query_events(
        store,
        query->entry_id ? SELECT_EVENTS("<", " AND v.entry = $6", "DESC")
        : query->kind   ? SELECT_EVENTS("<", " AND v.kind = $4 AND v.number <= $1", "DESC")
                        : SELECT_EVENTS("<", "", "DESC"),
        &one_more, error);
    gboolean has_more = json_array_remove(events, limit) == 0;
    if (next_cursor)
        *next_cursor =
            has_more ? g_strdup(member_text(json_array_get(events, limit - 1), "cursor")) : NULL;
    return events;
}

json_t *event_store_after(Store *store, const char *cursor, int limit, GError **error)
{
    EventQuery query = {.include_private = TRUE, .cursor = cursor, .limit = limit};
    return query_events(store, SELECT_EVENTS(">", "", "ASC"), &query, error);
}
