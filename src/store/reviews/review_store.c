#include "store/reviews/review_store.h"

#include "base/json_write.h"
#include "base/text.h"
#include "rules/entry_form.h"
#include "rules/reviews/review_axis.h"
#include "store/projection.h"
#include "store/sql.h"

static gboolean put_comparisons(Store *store, const char *id, const json_t *comparisons,
                                GError **error)
{
    if (!sql_run(store, "DELETE FROM review_comparisons WHERE entry = $1", SQL_VALUES(sql_text(id)),
                 error))
        return FALSE;
    for (size_t i = 0; i < json_array_size(comparisons); i++) {
        const json_t *other = json_array_get(comparisons, i);
        if (!sql_run(store, "INSERT INTO review_comparisons VALUES ($1, $2, $3, $4)",
                     SQL_VALUES(sql_text(id), sql_integer((gint64)i),
                                sql_text(member_text(other, "slug")),
                                sql_text(member_text(other, "preferred_for_axis"))),
                     error))
            return FALSE;
    }
    return TRUE;
}

static gboolean update(Store *store, const Entry *entry, const Row *row,
                       const json_t *events G_GNUC_UNUSED, GError **error)
{
    const CurrentReview *review = entry_review(entry);
    if (!row_is_about(row, TOPIC_REVIEW) || !review ||
        !text_equal(member_text(row->body, "sha256"), review->sha256))
        return TRUE;
    return sql_run(store,
                   "INSERT INTO current_reviews VALUES ($1, $2, $3, $4) ON CONFLICT (entry) "
                   "DO UPDATE SET score = $2, stale_at = $3, due_at = $4",
                   SQL_VALUES(sql_text(entry->id), sql_real(review->score),
                              sql_integer(review->stale_at), sql_integer(review->due_at)),
                   error) &&
           put_comparisons(store, entry->id, member_get(row->body, "compared_to"), error);
}

static const char *const tables[] = {"current_reviews", "review_comparisons", NULL};

const Projection review_projection = {tables, update};

#define REVIEWED_ENTRIES                                                                           \
    "SELECT e.data FROM current_reviews r JOIN entries e ON e.id = r.entry WHERE e.is_public >= "  \
    "$1 "

GPtrArray *review_store_page(Store *store, const ReviewQuery *query, GError **error)
{
    const char *sql = query->by_due_date ? REVIEWED_ENTRIES
                          "AND r.due_at <= $2 ORDER BY r.due_at, r.entry LIMIT $3 OFFSET $4"
                                         : REVIEWED_ENTRIES
                          "ORDER BY r.stale_at <= $2, r.score DESC, r.entry LIMIT $3 OFFSET $4";
    g_autoptr(SqlRows) rows =
        sql_query(store, sql,
                  SQL_VALUES(sql_integer(!query->include_private),
                             sql_integer(query->by_due_date ? query->due_by : query->now),
                             sql_integer(query->limit), sql_integer(query->offset)),
                  error);
    if (!rows)
        return NULL;
    g_autoptr(GPtrArray) entries = entries_new();
    while (sql_next(rows)) {
        g_autoptr(json_t) data = sql_get_json(rows, 0, error);
        Entry *entry = data ? entry_from_json(data, error) : NULL;
        if (!entry)
            return NULL;
        g_ptr_array_add(entries, entry);
    }
    return g_steal_pointer(&entries);
}

gboolean review_store_count_due(Store *store, Instant due_by, gint64 *count, GError **error)
{
    return sql_fetch_integer(
        store,
        "SELECT count(*) FROM current_reviews r JOIN entries e ON e.id = r.entry "
        "WHERE e.is_public = 1 AND r.due_at <= $1",
        SQL_VALUES(sql_integer(due_by)), count, error);
}

json_t *review_store_compared_from(Store *store, const char *entry_id, GError **error)
{
    g_autoptr(SqlRows) rows =
        sql_query(store,
                  "SELECT c.entry, c.preferred_for_axis FROM review_comparisons c "
                  "JOIN entries e ON e.id = c.entry WHERE c.other = $1 AND e.is_public = 1 "
                  "ORDER BY c.entry, c.place LIMIT 200",
                  SQL_VALUES(sql_text(entry_id)), error);
    json_t *list = rows ? json_array() : NULL;
    while (rows && sql_next(rows))
        json_array_append_new(list, json_pack("{s:s, s:s?}", "slug", sql_get_text(rows, 0),
                                              "preferred_for_axis", sql_get_text(rows, 1)));
    return list;
}

gboolean draft_store_get(Store *store, const char *entry_id, json_t **gathered, GError **error)
{
    g_autofree char *text = NULL;
    if (!sql_fetch_text(store, "SELECT gathered FROM review_drafts WHERE entry = $1",
                        SQL_VALUES(sql_text(entry_id)), &text, error))
        return FALSE;
    *gathered = text ? json_parse(text, -1, error) : NULL;
    return !text || *gathered;
}

gboolean draft_store_put(Store *store, const char *entry_id, const json_t *gathered, GError **error)
{
    if (!gathered)
        return sql_run(store, "DELETE FROM review_drafts WHERE entry = $1",
                       SQL_VALUES(sql_text(entry_id)), error);
    g_autofree char *text = json_write(gathered, JSON_STYLE_COMPACT);
    return sql_run(store,
                   "INSERT INTO review_drafts VALUES ($1, $2) ON CONFLICT (entry) "
                   "DO UPDATE SET gathered = $2",
                   SQL_VALUES(sql_text(entry_id), sql_text(text)), error);
}

json_t *draft_store_list(Store *store, GError **error)
{
    g_autoptr(SqlRows) rows =
        sql_query(store, "SELECT entry FROM review_drafts ORDER BY entry", NULL, error);
    json_t *ids = rows ? json_array() : NULL;
    while (rows && sql_next(rows))
        json_array_append_new(ids, json_text(sql_get_text(rows, 0)));
    return ids;
}
