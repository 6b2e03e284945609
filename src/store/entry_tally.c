#include "store/entry_tally.h"

#include "base/json_write.h"
#include "store/driver.h"

enum {
    MAX_WAITING = 20000
};

typedef enum {
    BY_GROUP,
    BY_CATEGORY,
    BY_TRUST,
} Tally;

/* The places in a waiting change. */
enum {
    CHANGE,
    TALLY,
    KIND,
    CATEGORY,
    GRADE,
    NUMBER, /* the state, or the order of trust */
    IS_PUBLIC,
};

static void note(json_t *waiting, Tally tally, const EntryListing *listing, gint64 change)
{
    const char *category = tally == BY_CATEGORY ? listing->category : "";
    const char *grade = tally == BY_TRUST ? "" : listing->grade;
    gint64 number = tally == BY_TRUST ? listing->trust_order : listing->state;
    g_autoptr(GString) key = g_string_sized_new(100);
    json_append_integer(key, (number * 2 + listing->is_public) * (BY_TRUST + 1) + tally);
    json_append_text(key, listing->kind);
    g_string_append(g_string_append_c(g_string_append(key, grade), ' '), category);

    json_t *sum = json_array_get(json_object_get(waiting, key->str), CHANGE);
    if (sum)
        json_integer_set(sum, json_integer_value(sum) + change);
    else
        member_set(waiting, key->str,
                   json_pack("[IisssIi]", (json_int_t)change, tally, listing->kind, category, grade,
                             (json_int_t)number, listing->is_public));
}

gboolean entry_tally_change(Store *store, const EntryListing *listing, gint64 change,
                            GError **error)
{
    if (!store->memory.tallies)
        store->memory.tallies = json_object();
    json_t *waiting = store->memory.tallies;
    note(waiting, BY_GROUP, listing, change);
    note(waiting, BY_CATEGORY, listing, change);
    if (listing->is_public)
        note(waiting, BY_TRUST, listing, change);
    return (store->is_writing && json_object_size(waiting) < MAX_WAITING) ||
           entry_tally_flush(store, error);
}

static SqlValue value_at(const json_t *change, size_t place)
{
    const json_t *value = json_array_get(change, place);
    return json_is_string(value) ? sql_text(json_string_value(value))
                                 : sql_integer(json_integer_value(value));
}

static gboolean send_change(Store *store, const char *sql, const json_t *change, GError **error)
{
    return sql_send(store, sql,
                    SQL_VALUES(value_at(change, CHANGE), value_at(change, TALLY),
                               value_at(change, KIND), value_at(change, CATEGORY),
                               value_at(change, GRADE), value_at(change, NUMBER),
                               value_at(change, IS_PUBLIC)),
                    error);
}

/* An emptied tally goes, so that abandoned categories do not pile up. */
static gboolean write_change(Store *store, const json_t *change, GError **error)
{
    gboolean is_by_trust = value_at(change, TALLY).integer == BY_TRUST;
    const char *add =
        is_by_trust
            ? "INSERT INTO entry_trust_tallies (entries, kind, trust_order) VALUES ($1, $3, $6)"
              " ON CONFLICT (kind, trust_order)"
              " DO UPDATE SET entries = entry_trust_tallies.entries + $1"
            : "INSERT INTO entry_tallies (entries, is_by_category, kind, category, grade, state,"
              " is_public) VALUES ($1, $2, $3, $4, $5, $6, $7)"
              " ON CONFLICT (is_by_category, category, kind, state, grade, is_public)"
              " DO UPDATE SET entries = entry_tallies.entries + $1";
    const char *drop_if_empty =
        is_by_trust
            ? "DELETE FROM entry_trust_tallies WHERE entries = 0 AND kind = $3 AND trust_order = $6"
            : "DELETE FROM entry_tallies WHERE entries = 0 AND is_by_category = $2 AND kind = $3"
              " AND category = $4 AND grade = $5 AND state = $6 AND is_public = $7";
    return send_change(store, add, change, error) &&
           (value_at(change, CHANGE).integer > 0 ||
            send_change(store, drop_if_empty, change, error));
}

gboolean entry_tally_flush(Store *store, GError **error)
{
    g_autoptr(json_t) waiting = g_steal_pointer(&store->memory.tallies);
    for (void *at = json_object_iter(waiting); at; at = json_object_iter_next(waiting, at)) {
        const json_t *change = json_object_iter_value(at);
        if (value_at(change, CHANGE).integer != 0 && !write_change(store, change, error))
            return FALSE;
    }
    return TRUE;
}

gboolean entry_tally_clear(Store *store, GError **error)
{
    g_clear_pointer(&store->memory.tallies, json_decref);
    return sql_run(store, "DELETE FROM entry_tallies", NULL, error) &&
           sql_run(store, "DELETE FROM entry_trust_tallies", NULL, error);
}
