#include "store/ranking_store.h"

#include "base/json_write.h"
#include "store/search/index.h"
#include "store/search/words.h"
#include "store/sql.h"

static gboolean put_place(Store *store, gint64 id, size_t index, const json_t *place,
                          const char *digest, GError **error)
{
    g_autofree char *document = json_write(place, JSON_STYLE_COMPACT);
    return sql_run(
               store,
               "INSERT INTO ranking_documents (digest, entry, document)"
               " VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
               SQL_VALUES(sql_text(digest), sql_text(member_text(place, "id")), sql_text(document)),
               error) &&
           sql_run(store, "INSERT INTO ranking_places (ranking, place, digest) VALUES ($1, $2, $3)",
                   SQL_VALUES(sql_integer(id), sql_integer((gint64)index + 1), sql_text(digest)),
                   error);
}

gboolean ranking_store_put(Store *store, const json_t *proof, const json_t *places, GError **error)
{
    gint64 id = member_integer(proof, "id", 0);
    const json_t *digests = member_get(proof, "entry_digests");
    for (size_t i = 0; i < json_array_size(places); i++)
        if (!put_place(store, id, i, json_array_get(places, i),
                       json_string_value(json_array_get(digests, i)), error))
            return FALSE;

    g_autoptr(json_t) head = json_deep_copy(proof);
    json_object_del(head, "entry_digests");
    g_autofree char *text = json_write(head, JSON_STYLE_COMPACT);
    return sql_run(
        store,
        "INSERT INTO rankings (id, generated_at, entry_count, proof) VALUES ($1, $2, $3, $4)",
        SQL_VALUES(sql_integer(id), sql_integer(member_instant(proof, "generated_at")),
                   sql_integer((gint64)json_array_size(places)), sql_text(text)),
        error);
}

#define FOUND_PLACES(having_words)                                                                 \
    "ranking_places p JOIN ranking_documents d ON d.digest = p.digest"                             \
    " JOIN entries e ON e.id = d.entry AND e.is_public = 1"                                        \
    " AND (e.first_row = $4 OR e.first_row IN (" having_words "))"

#define WITH_FOUND_PLACES(store, STATEMENT)                                                        \
    (store_is_postgres(store) ? STATEMENT(FOUND_PLACES(SEARCH_POSTGRES("$3")))                     \
                              : STATEMENT(FOUND_PLACES(SEARCH_SQLITE("$3"))))

static SqlRows *query_found(Store *store, const char *sql, gint64 id, int limit,
                            const EntryQuery *search, GError **error)
{
    g_autofree char *words = search_query(search->text, MATCH_ANY,
                                          store_is_postgres(store) ? SEARCH_TSQUERY : SEARCH_FTS5);
    /* FTS5 refuses an empty query, but not an empty phrase. */
    const char *asked = *words || store_is_postgres(store) ? words : "\"\"";
    return sql_query(store, sql,
                     SQL_VALUES(sql_integer(id), sql_integer(limit), sql_text(asked),
                                sql_integer(search->identified)),
                     error);
}

#define SELECT_HEADS(filter)                                                                       \
    "SELECT r.id, r.generated_at, r.entry_count, r.proof, (SELECT n.generated_at FROM rankings n"  \
    " WHERE n.id > r.id ORDER BY n.id LIMIT 1) FROM rankings r WHERE r.id <= $1" filter            \
    " ORDER BY r.id DESC LIMIT $2"

#define HEADS_WITH(places)                                                                         \
    SELECT_HEADS(" AND EXISTS (SELECT 1 FROM " places " WHERE p.ranking = r.id)")

json_t *ranking_store_heads(Store *store, gint64 newest, const EntryQuery *search, int limit,
                            GError **error)
{
    g_autoptr(SqlRows) rows =
        search
            ? query_found(store, WITH_FOUND_PLACES(store, HEADS_WITH), newest, limit, search, error)
            : sql_query(store, SELECT_HEADS(""),
                        SQL_VALUES(sql_integer(newest), sql_integer(limit)), error);
    json_t *heads = rows ? json_array() : NULL;
    while (rows && sql_next(rows)) {
        json_t *proof = sql_get_json(rows, 3, NULL);
        json_array_append_new(
            heads,
            json_pack(
                "{s:I, s:o, s:I, s:o, s:o}", "id", (json_int_t)sql_get_integer(rows, 0),
                "generated_at", json_instant(sql_get_integer(rows, 1)), "entry_count",
                (json_int_t)sql_get_integer(rows, 2), "proof", proof ? proof : json_object(),
                "superseded_at",
                json_instant(sql_is_null(rows, 4) ? INSTANT_UNKNOWN : sql_get_integer(rows, 4))));
    }
    return heads;
}

json_t *ranking_store_places(Store *store, gint64 id, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store,
        "SELECT p.digest, e.is_public, d.document FROM ranking_places p"
        " JOIN ranking_documents d ON d.digest = p.digest LEFT JOIN entries e ON e.id = d.entry"
        " WHERE p.ranking = $1 ORDER BY p.place",
        SQL_VALUES(sql_integer(id)), error);
    json_t *places = rows ? json_array() : NULL;
    while (rows && sql_next(rows)) {
        gboolean is_public = sql_get_integer(rows, 1) != 0;
        json_array_append_new(places, json_pack("{s:s, s:b, s:o?}", "digest", sql_get_text(rows, 0),
                                                "is_public", is_public, "document",
                                                is_public ? sql_get_json(rows, 2, NULL) : NULL));
    }
    return places;
}

#define FIRST_OF(places)                                                                           \
    "SELECT p.place, d.document FROM " places " WHERE p.ranking = $1 ORDER BY p.place LIMIT $2"

json_t *ranking_store_matches(Store *store, gint64 id, const EntryQuery *search, int limit,
                              GError **error)
{
    g_autoptr(SqlRows) rows =
        query_found(store, WITH_FOUND_PLACES(store, FIRST_OF), id, limit, search, error);
    json_t *matches = rows ? json_array() : NULL;
    while (rows && sql_next(rows)) {
        g_autoptr(json_t) document = sql_get_json(rows, 1, NULL);
        json_array_append_new(matches, json_pack("{s:I, s:s?, s:s?, s:O?}", "rank",
                                                 (json_int_t)sql_get_integer(rows, 0), "id",
                                                 member_text(document, "id"), "name",
                                                 member_text(document, "name"), "heat",
                                                 member_get(document, "heat")));
    }
    return matches;
}
