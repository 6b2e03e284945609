/* The entries of publications. A day changes little more of a document than its dates, so most are
 * kept as a delta from the last whole one. */
#include "store/publication_store.h"

#include "base/json_write.h"
#include "base/text.h"
#include "formats/delta.h"
#include "store/sql.h"

#include <string.h>

enum {
    DOCUMENT_PAGE = 500,
    DIGEST_PAGE = 10000,
    LEAST_SAVING = 6, /* a delta is at most this fraction of its document */
};

/* How an entry stood in the last publication. */
typedef struct {
    const char *digest;
    gint64 base;
    const char *base_document;
} Latest;

static gboolean add_version(Store *store, gint64 number, const EntryDocument *entry,
                            const char *digest, const Latest *latest, DeltaMaker *maker,
                            GError **error)
{
    g_autoptr(GBytes) delta = entry->document && latest->base_document
                                  ? delta_make(maker, latest->base_document, entry->document,
                                               strlen(entry->document) / LEAST_SAVING)
                                  : NULL;
    SqlValue id = sql_text(entry->id);
    SqlValue base = sql_integer(delta ? latest->base : number);
    gboolean is_sent = delta ? sql_send(store,
                                        "INSERT INTO published_entries (entry, publication, "
                                        "digest, base, delta) VALUES ($1, $2, $3, $4, $5)",
                                        SQL_VALUES(id, sql_integer(number), sql_text(digest), base,
                                                   sql_bytes(g_bytes_get_data(delta, NULL),
                                                             g_bytes_get_size(delta))),
                                        error)
                             : sql_send(store,
                                        "INSERT INTO published_entries (entry, publication, "
                                        "digest, base, document) VALUES ($1, $2, $3, $2, $4)",
                                        SQL_VALUES(id, sql_integer(number), sql_text(digest),
                                                   sql_text(entry->document)),
                                        error);
    return is_sent &&
           sql_send(store,
                    latest->base
                        ? "UPDATE published_latest SET digest = $2, base = $3 WHERE entry = $1"
                        : "INSERT INTO published_latest (entry, digest, base) VALUES ($1, $2, $3)",
                    SQL_VALUES(id, sql_text(digest), base), error);
}

gboolean publication_set_entries(Store *store, gint64 number, const EntryDocument *documents,
                                 size_t count, gint64 *changed, GError **error)
{
    g_autoptr(json_t) places = json_object();
    g_autoptr(GString) ids = g_string_new("[\"\"");
    for (size_t i = 0; i < count; i++) {
        member_set(places, documents[i].id, json_integer((json_int_t)i));
        json_append_text(g_string_append_c(ids, ','), documents[i].id);
    }
    g_autoptr(SqlRows) rows = sql_query(
        store,
        SQL_IN_LIST(store,
                    "SELECT l.entry, l.digest, l.base, (SELECT document FROM published_entries"
                    " WHERE entry = l.entry AND publication = l.base) FROM published_latest l "
                    "WHERE l.entry",
                    "TEXT", ""),
        SQL_VALUES(sql_text(g_string_append_c(ids, ']')->str)), error);
    if (!rows)
        return FALSE;
    g_autofree Latest *latest = g_new0(Latest, count + 1);
    while (sql_next(rows))
        latest[member_integer(places, sql_get_text(rows, 0), (gint64)count)] =
            (Latest){sql_get_text(rows, 1), sql_get_integer(rows, 2), sql_get_text(rows, 3)};

    g_autoptr(DeltaMaker) maker = delta_maker_new();
    for (size_t i = 0; i < count; i++) {
        Digest digest = digest_text(documents[i].document ? documents[i].document : "");
        const char *hex = documents[i].document ? digest.hex : NULL;
        if (text_equal(hex, latest[i].digest))
            continue;
        if (!add_version(store, number, &documents[i], hex, &latest[i], maker, error))
            return FALSE;
        ++*changed;
    }
    return TRUE;
}

/* The columns that document_in() reads, of a row `p`. */
#define DOCUMENT_COLUMNS                                                                           \
    "p.delta, coalesce(p.document, (SELECT document FROM published_entries WHERE entry = p.entry " \
    "AND publication = p.base))"

static char *document_in(const SqlRows *rows, int column)
{
    const char *whole = sql_get_text(rows, column + 1);
    if (!whole || sql_is_null(rows, column))
        return g_strdup(whole);
    g_autoptr(GBytes) delta = sql_get_bytes(rows, column);
    return delta_apply(whole, delta);
}

static SqlRows *document_row(Store *store, gint64 number, const char *entry_id, GError **error)
{
    return sql_query(
        store,
        "SELECT p.digest, p.publication, " DOCUMENT_COLUMNS " FROM published_entries p"
        " WHERE p.entry = $1 AND p.publication <= $2 ORDER BY p.publication DESC LIMIT 1",
        SQL_VALUES(sql_text(entry_id), sql_integer(number)), error);
}

gboolean publication_document(Store *store, gint64 number, const char *entry_id, json_t **document,
                              GError **error)
{
    *document = NULL;
    return publication_check_kept(store, number, error) &&
           publication_kept_document(store, number, entry_id, document, error);
}

gboolean publication_has_document(Store *store, gint64 number, const char *entry_id,
                                  const char *text, gboolean *has, GError **error)
{
    g_autoptr(SqlRows) rows = document_row(store, number, entry_id, error);
    g_autofree char *kept = rows && sql_next(rows) ? document_in(rows, 2) : NULL;
    *has =
        kept && text_equal(kept, text) && text_equal(digest_text(kept).hex, sql_get_text(rows, 0));
    return rows != NULL;
}

gboolean publication_kept_document(Store *store, gint64 number, const char *entry_id,
                                   json_t **document, GError **error)
{
    *document = NULL;
    g_autoptr(SqlRows) rows = document_row(store, number, entry_id, error);
    if (!rows || !sql_next(rows) || sql_is_null(rows, 0))
        return rows != NULL;
    g_autofree char *text = document_in(rows, 2);
    if (text && text_equal(digest_text(text).hex, sql_get_text(rows, 0)))
        *document = json_loads(text, JSON_DECODE_ANY, NULL);
    return *document ||
           fail(error, ERROR_CONFLICT,
                "publication %s, entry '%s': its document does not match its signed digest",
                sql_get_text(rows, 1), entry_id);
}

/* `sql` gives a page of {id, digest, is shown, delta, whole} after the id in $1. */
static gboolean walk(Store *store, const char *sql, int page, gint64 number, PublishedVisitor visit,
                     gpointer data, GError **error)
{
    g_autoptr(GString) after = g_string_new(NULL);
    for (int count = page; count == page;) {
        g_autoptr(SqlRows) rows = sql_query(
            store, sql, SQL_VALUES(sql_text(after->str), sql_integer(page), sql_integer(number)),
            error);
        if (!rows)
            return FALSE;
        for (count = 0; sql_next(rows); count++) {
            g_autofree char *document = sql_get_integer(rows, 2) ? document_in(rows, 3) : NULL;
            PublishedEntry entry = {sql_get_text(rows, 0), sql_get_text(rows, 1), document};
            if (entry.digest && !visit(&entry, data, error))
                return FALSE;
            if (count + 1 == page)
                g_string_assign(after, entry.id);
        }
    }
    return TRUE;
}

#define SELECT_STANDING(columns)                                                                   \
    "SELECT l.entry, p.digest, " columns                                                           \
    " FROM (SELECT entry, (SELECT max(publication) FROM published_entries"                         \
    " WHERE entry = published_latest.entry AND publication <= $3) AS publication"                  \
    " FROM published_latest WHERE entry > $1 ORDER BY entry LIMIT $2) l"                           \
    " LEFT JOIN published_entries p ON p.entry = l.entry AND p.publication = l.publication ORDER " \
    "BY l.entry"

gboolean publication_each_entry(Store *store, gint64 number, gboolean with_documents,
                                PublishedVisitor visit, gpointer data, GError **error)
{
    const char *sql =
        with_documents
            ? SELECT_STANDING(
                  "(SELECT is_public FROM entries WHERE id = l.entry), " DOCUMENT_COLUMNS)
            : SELECT_STANDING("NULL");
    return publication_check_kept(store, number, error) &&
           walk(store, sql, DOCUMENT_PAGE, number, visit, data, error);
}

gboolean publication_each_latest(Store *store, PublishedVisitor visit, gpointer data,
                                 GError **error)
{
    return walk(
        store,
        "SELECT entry, digest, NULL FROM published_latest WHERE entry > $1 ORDER BY entry LIMIT $2",
        DIGEST_PAGE, 0, visit, data, error);
}

gboolean publication_each_version(Store *store, VersionVisitor visit, gpointer data, GError **error)
{
    g_autoptr(GString) id = g_string_new(NULL);
    gint64 publication = G_MININT64;
    for (int count = DIGEST_PAGE; count == DIGEST_PAGE;) {
        g_autoptr(SqlRows) rows = sql_query(
            store,
            "SELECT entry, publication, digest FROM published_entries WHERE (entry, publication) > "
            "($1, $2)"
            " ORDER BY entry, publication LIMIT $3",
            SQL_VALUES(sql_text(id->str), sql_integer(publication), sql_integer(DIGEST_PAGE)),
            error);
        if (!rows)
            return FALSE;
        for (count = 0; sql_next(rows); count++) {
            g_string_assign(id, sql_get_text(rows, 0));
            publication = sql_get_integer(rows, 1);
            if (!visit(id->str, publication, sql_get_text(rows, 2), data, error))
                return FALSE;
        }
    }
    return TRUE;
}
