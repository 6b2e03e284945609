#include "store/entry_store.h"

#include "base/digest.h"
#include "base/text.h"
#include "rules/entry_form.h"
#include "rules/identity.h"
#include "store/changes.h"
#include "store/entry_bulk.h"
#include "store/entry_presence.h"
#include "store/entry_table.h"
#include "store/entry_tally.h"
#include "store/read_memory.h"
#include "store/search/index.h"

#include <string.h>

enum {
    MAX_KEY_BYTES = 1000, /* PostgreSQL cannot index much more */
};

char *stored_key(const char *key)
{
    return g_strdup(key && strlen(key) > MAX_KEY_BYTES ? digest_text(key).hex : key);
}

static Entry *entry_in_row(Store *store, const SqlRows *rows, GError **error)
{
    const char *text = sql_get_text(rows, 0);
    Entry *entry = read_memory_entry(store, sql_get_text(rows, 1));
    if (!entry && (entry = entry_from_text(text, error)) &&
        text_equal(entry->id, sql_get_text(rows, 1)))
        read_memory_add_entry(store, entry, strlen(text));
    return entry;
}

GPtrArray *entries_from_rows(Store *store, SqlRows *rows, guint limit, GError **error)
{
    g_autoptr(GPtrArray) entries = entries_new();
    while (entries->len < limit && sql_next(rows)) {
        Entry *entry = entry_in_row(store, rows, error);
        if (!entry)
            return NULL;
        g_ptr_array_add(entries, entry);
    }
    return g_steal_pointer(&entries);
}

/* The entries that `sql` finds by an id or a key, which is its first value. */
static GPtrArray *look_up(Store *store, const char *sql, const SqlValue *values, GError **error)
{
    if (entry_presence_rules_out(store, values[0].data))
        return entries_new();
    g_autoptr(SqlRows) rows = sql_query(store, sql, values, error);
    g_autoptr(GPtrArray) found = rows ? entries_from_rows(store, rows, MAX_FOUND, error) : NULL;
    if (found && found->len == 0 && !entry_presence_missed(store, error))
        return NULL;
    return g_steal_pointer(&found);
}

gboolean entry_store_get(Store *store, const char *id, Entry **entry, GError **error)
{
    if ((*entry = read_memory_entry(store, id)))
        return TRUE;
    g_autoptr(GPtrArray) found = look_up(store, "SELECT data, id FROM entries WHERE id = $1",
                                         SQL_VALUES(sql_text(id)), error);
    *entry = found && found->len > 0 ? g_ptr_array_steal_index(found, 0) : NULL;
    return found != NULL;
}

GPtrArray *entry_store_find(Store *store, const char *key, const char *kind, GError **error)
{
    g_autofree char *stored = stored_key(key);
    return look_up(
        store,
        "SELECT e.data, e.id FROM entry_keys k JOIN entries e ON e.first_row = k.first_row"
        " WHERE k.key = $1 AND ($2 IS NULL OR e.kind = $2) ORDER BY k.first_row LIMIT $3",
        SQL_VALUES(sql_text(stored), sql_text(kind), sql_integer(MAX_FOUND)), error);
}

json_t *entry_store_private_ids(Store *store, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store, "SELECT id FROM entries WHERE is_public = 0 ORDER BY id || ''", NULL, error);
    json_t *ids = rows ? json_array() : NULL;
    while (rows && sql_next(rows))
        json_array_append_new(ids, json_text(sql_get_text(rows, 0)));
    return ids;
}

static gboolean add_keys(Store *store, const Entry *entry, const json_t *keys, GError **error)
{
    for (size_t i = 0; i < json_array_size(keys); i++) {
        g_autofree char *key = stored_key(json_string_value(json_array_get(keys, i)));
        entry_presence_add(store, key);
        if (!sql_send(
                store,
                "INSERT INTO entry_keys (key, first_row) VALUES ($1, $2) ON CONFLICT DO NOTHING",
                SQL_VALUES(sql_text(key), sql_integer(entry->first_row)), error))
            return FALSE;
    }
    return changes_note_naming(store, error);
}

static gboolean add_words(Store *store, const Entry *entry, const json_t *terms, GError **error)
{
    g_autoptr(SearchTerms) searched = search_terms_of(entry, member_get(terms, "texts"));
    return search_index_add(store, entry, searched, error);
}

static gboolean remove_keys(Store *store, const Entry *entry, GError **error)
{
    return sql_send(store, "DELETE FROM entry_keys WHERE first_row = $1",
                    SQL_VALUES(sql_integer(entry->first_row)), error);
}

static gboolean retire_keys(Store *store, const Entry *entry, GError **error)
{
    return sql_send(
               store,
               "INSERT INTO former_keys (key, first_row, until_row)"
               " SELECT key, first_row, CAST($2 AS BIGINT) FROM entry_keys WHERE first_row = $1"
               " ON CONFLICT (key, first_row) DO UPDATE SET until_row = excluded.until_row",
               SQL_VALUES(sql_integer(entry->first_row), sql_integer(entry->last_row)), error) &&
           remove_keys(store, entry, error);
}

gboolean entry_store_ids_since(Store *store, const char *key, gint64 position, json_t *ids,
                               GError **error)
{
    g_autofree char *stored = stored_key(key);
    g_autoptr(SqlRows) rows =
        sql_query(store,
                  "SELECT e.id FROM (SELECT first_row FROM entry_keys WHERE key = $1 UNION"
                  " SELECT first_row FROM former_keys WHERE key IN ($1, '') AND until_row > $2) k"
                  " CROSS JOIN entries e WHERE e.first_row = k.first_row AND e.first_row <= $2",
                  SQL_VALUES(sql_text(stored), sql_integer(position)), error);
    while (rows && sql_next(rows))
        member_set(ids, sql_get_text(rows, 0), json_true());
    return rows != NULL;
}

/* Every statement that writes or checks a row takes the same values, in the order of its columns.
 */
#define ROW_VALUES(entry, listing, data)                                                           \
    SQL_VALUES(sql_integer((entry)->first_row), sql_text((entry)->id),                             \
               sql_integer((entry)->last_row), sql_text((listing)->kind),                          \
               sql_text((listing)->category), sql_integer((listing)->state),                       \
               sql_text((listing)->grade), sql_integer((listing)->is_public),                      \
               sql_integer((listing)->trust_order), sql_integer((listing)->health_order),          \
               sql_text((listing)->name), sql_text(data), sql_integer((listing)->evidence_order))

gboolean entry_store_add_indexes(Store *store, const Entry *entry, GError **error)
{
    g_autoptr(EntryListing) listing = entry_listing(entry);
    g_autoptr(json_t) terms = entry_index_terms(entry);
    return entry_tally_change(store, listing, 1, error) &&
           add_keys(store, entry, member_get(terms, "keys"), error);
}

static gboolean add(Store *store, const Entry *entry, const json_t *terms, GError **error)
{
    g_autoptr(EntryListing) listing = entry_listing(entry);
    g_autofree char *data = entry_to_text(entry);
    entry_presence_add(store, entry->id);
    return sql_send(store,
                    "INSERT INTO entries (first_row, id, last_row, kind, category, state, grade,"
                    " is_public, trust_order, health_order, name, data, evidence_order)"
                    " VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)",
                    ROW_VALUES(entry, listing, data), error) &&
           entry_tally_change(store, listing, 1, error) &&
           add_keys(store, entry, member_get(terms, "keys"), error) &&
           add_words(store, entry, terms, error);
}

gboolean entry_store_add(Store *store, const Entry *entry, GError **error)
{
    g_autoptr(json_t) terms = entry_index_terms(entry);
    return add(store, entry, terms, error) && entry_bulk_note_added(store, error);
}

struct StoredEntry {
    EntryListing *listing;
    json_t *keys;
    SearchTerms *searched;
};

StoredEntry *stored_entry_new(const Entry *entry)
{
    StoredEntry *stored = g_new(StoredEntry, 1);
    g_autoptr(json_t) terms = entry_index_terms(entry);
    *stored = (StoredEntry){entry_listing(entry), json_incref(member_get(terms, "keys")),
                            search_terms_of(entry, member_get(terms, "texts"))};
    return stored;
}

void stored_entry_free(StoredEntry *stored)
{
    if (!stored)
        return;
    entry_listing_free(stored->listing);
    json_decref(stored->keys);
    search_terms_free(stored->searched);
    g_free(stored);
}

/* SQLite rewrites each index that has a column named here, whether or not its value differs. */
static const char *update_between(const EntryListing *before, const EntryListing *after)
{
#define UPDATE(columns)                                                                            \
    "UPDATE entries SET last_row = $3, data = $12" columns " WHERE first_row = $1"
    if (!entry_listings_share_group(before, after) || !text_equal(before->name, after->name))
        return UPDATE(", kind = $4, category = $5, state = $6, grade = $7, is_public = $8,"
                      " trust_order = $9, health_order = $10, name = $11, evidence_order = $13");
    if (before->trust_order != after->trust_order || before->health_order != after->health_order ||
        before->evidence_order != after->evidence_order)
        return UPDATE(", trust_order = $9, health_order = $10, evidence_order = $13");
    return UPDATE("");
#undef UPDATE
}

gboolean entry_store_update(Store *store, const Entry *entry, const StoredEntry *before,
                            GError **error)
{
    g_autoptr(StoredEntry) after = stored_entry_new(entry);
    g_autofree char *data = entry_to_text(entry);
    if (!sql_send(store, update_between(before->listing, after->listing),
                  ROW_VALUES(entry, after->listing, data), error))
        return FALSE;
    if ((!entry_listings_share_group(before->listing, after->listing) ||
         before->listing->trust_order != after->listing->trust_order) &&
        (!entry_tally_change(store, before->listing, -1, error) ||
         !entry_tally_change(store, after->listing, 1, error)))
        return FALSE;

    return (json_same(after->keys, before->keys) ||
            (retire_keys(store, entry, error) && add_keys(store, entry, after->keys, error))) &&
           (search_terms_equal(after->searched, before->searched) ||
            (search_index_remove(store, entry, error) &&
             search_index_add(store, entry, after->searched, error)));
}

static gboolean remove_row(Store *store, const Entry *entry, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(store,
                                        "DELETE FROM entries WHERE first_row = $1 RETURNING kind, "
                                        "category, state, grade, is_public, trust_order",
                                        SQL_VALUES(sql_integer(entry->first_row)), error);
    if (!rows || !sql_next(rows))
        return rows != NULL;
    EntryListing removed = {.kind = (char *)sql_get_text(rows, 0),
                            .category = (char *)sql_get_text(rows, 1),
                            .state = (State)sql_get_integer(rows, 2),
                            .grade = sql_get_text(rows, 3),
                            .is_public = sql_get_integer(rows, 4) != 0,
                            .trust_order = sql_get_integer(rows, 5)};
    return entry_tally_change(store, &removed, -1, error);
}

gboolean entry_store_put(Store *store, const Entry *entry, const json_t *terms, GError **error)
{
    return remove_row(store, entry, error) && retire_keys(store, entry, error) &&
           search_index_remove(store, entry, error) && add(store, entry, terms, error);
}

gboolean entry_store_add_words(Store *store, const Entry *entry, GError **error)
{
    g_autoptr(json_t) terms = entry_index_terms(entry);
    return add_words(store, entry, terms, error);
}

static gboolean reindex(Store *store, const Entry *entry, GError **error)
{
    g_autoptr(StoredEntry) stored = stored_entry_new(entry);
    return remove_keys(store, entry, error) && add_keys(store, entry, stored->keys, error) &&
           search_index_remove(store, entry, error) &&
           search_index_add(store, entry, stored->searched, error) &&
           sql_send(store, "UPDATE entries SET evidence_order = $2 WHERE first_row = $1",
                    SQL_VALUES(sql_integer(entry->first_row),
                               sql_integer(stored->listing->evidence_order)),
                    error);
}

#define OUTDATED "FROM entries WHERE evidence_order = -1"

/* A damaged entry is passed over, or the store could not be opened for `assay rebuild`. */
static gboolean reindex_some(Store *store, gint64 *count, GError **error)
{
    g_autoptr(SqlRows) rows =
        sql_query(store, "SELECT data, first_row " OUTDATED " LIMIT 500", NULL, error);
    *count = rows ? sql_row_count(rows) : 0;
    while (rows && sql_next(rows)) {
        g_autoptr(Entry) entry = entry_from_text(sql_get_text(rows, 0), NULL);
        gint64 first_row = sql_get_integer(rows, 1);
        if (entry && entry->first_row == first_row
                ? !reindex(store, entry, error)
                : !sql_run(store, "UPDATE entries SET evidence_order = 0 WHERE first_row = $1",
                           SQL_VALUES(sql_integer(first_row)), error))
            return FALSE;
    }
    return rows != NULL;
}

gboolean entry_store_catch_up(Store *store, GError **error)
{
    gint64 count = 0;
    if (!sql_fetch_integer(store, "SELECT 1 " OUTDATED " LIMIT 1", NULL, &count, error))
        return FALSE;
    if (count == 0)
        return TRUE;
    g_autoptr(Transaction) transaction = store_begin_write(store, error);
    while (transaction && count > 0)
        if (!reindex_some(store, &count, error))
            return FALSE;
    return transaction && transaction_commit(transaction, error);
}

gboolean entry_store_holds(Store *store, const Entry *entry, gboolean *holds, GError **error)
{
    g_autoptr(EntryListing) listing = entry_listing(entry);
    g_autofree char *data = NULL;
    if (!sql_fetch_text(store,
                        "SELECT data FROM entries WHERE first_row = $1 AND id = $2 AND last_row = "
                        "$3 AND kind = $4"
                        " AND category = $5 AND state = $6 AND grade = $7 AND is_public = $8"
                        " AND trust_order = $9 AND health_order = $10 AND name = $11"
                        " AND evidence_order = $13",
                        ROW_VALUES(entry, listing, ""), &data, error))
        return FALSE;
    /* Another version may have spelled the same entry differently. */
    g_autofree char *text = entry_to_text(entry);
    if ((*holds = text_equal(data, text)))
        return TRUE;
    g_autoptr(Entry) stored = entry_from_text(data, NULL);
    g_autoptr(json_t) found = stored ? entry_to_json(stored) : NULL;
    g_autoptr(json_t) expected = entry_to_json(entry);
    *holds = json_same(found, expected) ||
             g_str_equal(digest_json(found).hex, digest_json(expected).hex);
    return TRUE;
}

gboolean entry_store_clear(Store *store, GError **error)
{
    return entry_tally_clear(store, error) && sql_run(store, "DELETE FROM entries", NULL, error) &&
           sql_run(store, "DELETE FROM entry_keys", NULL, error) &&
           sql_run(store, "DELETE FROM entry_words", NULL, error);
}
