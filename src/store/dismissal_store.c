#include "store/dismissal_store.h"

#include "base/text.h"
#include "rules/summary.h"
#include "store/projection.h"
#include "store/sql.h"

static gboolean end_dismissal(Store *store, const Entry *entry, const char *warning, GError **error)
{
    return sql_send(store, "DELETE FROM dismissals WHERE entry = $1 AND warning = $2",
                    SQL_VALUES(sql_text(entry->id), sql_text(warning)), error);
}

static gboolean keep_dismissals(Store *store, const Entry *entry, const Row *row,
                                const json_t *events, GError **error)
{
    if (row_is_about(row, TOPIC_DISMISSAL))
        return sql_run(
            store, "INSERT INTO dismissals (entry, warning) VALUES ($1, $2) ON CONFLICT DO NOTHING",
            SQL_VALUES(sql_text(entry->id), sql_text(member_text(row->body, "warning"))), error);
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (text_equal(member_text(event, "kind"), "warning_cleared") &&
            !end_dismissal(store, entry, member_text(event, "warning"), error))
            return FALSE;
    }
    json_t *cleared = row_is_about(row, TOPIC_SUMMARY) ? member_get(row->body, "cleared") : NULL;
    for (void *at = json_object_iter(cleared); at; at = json_object_iter_next(cleared, at))
        if (!end_dismissal(store, entry, json_object_iter_key(at), error))
            return FALSE;
    return TRUE;
}

static const char *const tables[] = {"dismissals", NULL};

const Projection dismissals_projection = {tables, keep_dismissals};

gboolean dismissal_holds(Store *store, const char *entry_id, const char *warning, gboolean *holds,
                         GError **error)
{
    gint64 count = 0;
    gboolean done = sql_fetch_integer(
        store, "SELECT count(*) FROM dismissals WHERE entry = $1 AND warning = $2",
        SQL_VALUES(sql_text(entry_id), sql_text(warning)), &count, error);
    *holds = count > 0;
    return done;
}
