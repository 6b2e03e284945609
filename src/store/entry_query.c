#include "store/entry_query.h"

#include "base/json_write.h"
#include "base/text.h"
#include "rules/identity.h"
#include "store/entry_listing.h"
#include "store/entry_selection.h"
#include "store/entry_store.h"
#include "store/entry_table.h"
#include "store/entry_tally.h"

#include <string.h>

enum {
    DEFAULT_PAGE = 50,
    WALK_PAGE = 250,
};

static const char *const sort_names[] = {"trust", "health", "id", "name", "newest", "match"};

gboolean entry_sort_parse(const char *name, EntrySort *sort, GError **error)
{
    int position = text_position(name, sort_names, G_N_ELEMENTS(sort_names));
    if (position < 0)
        return fail(error, ERROR_INPUT,
                    "cannot sort by '%s'; use trust, health, id, name, newest or match", name);
    *sort = (EntrySort)position;
    return TRUE;
}

static char *words_without_tools(const Entry *entry)
{
    g_autoptr(json_t) terms = entry_index_terms(entry);
    g_autoptr(SearchTerms) searched = search_terms_of(entry, member_get(terms, "texts"));
    return search_words(searched, NULL);
}

static gboolean words_answer(const char *words, const char *text, Match match)
{
    g_autofree char *wanted = search_query(text, match, SEARCH_PLAIN);
    return *wanted && search_words_have(words, wanted);
}

gboolean entry_has_words(const Entry *entry, const char *text)
{
    g_autofree char *words = words_without_tools(entry);
    return words_answer(words, text, MATCH_ANY);
}

/* Of an entry that is in the list. */
static int part_of(const EntryQuery *query, const Entry *entry)
{
    if (!query->text) {
        g_autoptr(json_t) terms = entry_index_terms(entry);
        return !json_list_has(member_get(terms, "keys"), query->part_keys[0]);
    }
    if (entry->first_row == query->identified)
        return MATCH_IDENTIFIED;
    g_autofree char *words = words_without_tools(entry);
    Match match = MATCH_OFFICIAL;
    while (match < MATCH_IN_TOOLS && !words_answer(words, query->text, match))
        match++;
    return (int)match;
}

static gint64 cursor_number(const EntryQuery *query, const Entry *entry,
                            const EntryListing *listing)
{
    if (query_part_count(query) > 0)
        return (gint64)part_of(query, entry) * EVIDENCE_ORDERS + listing->evidence_order;
    if (query->sort == SORT_ID || query->sort == SORT_NEWEST)
        return query->sort == SORT_ID ? 0 : entry->first_row;
    return query->sort == SORT_HEALTH ? listing->health_order : listing->trust_order;
}

/* A cursor is an entry's number in the order, or its name in base64url, then a dot and its id. */
char *entry_query_cursor(const EntryQuery *query, const Entry *entry)
{
    g_autoptr(EntryListing) listing = entry_listing(entry);
    if (query->sort != SORT_NAME)
        return g_strdup_printf("%" G_GINT64_FORMAT ".%s", cursor_number(query, entry, listing),
                               entry->id);
    g_autofree char *name = g_base64_encode((const guchar *)listing->name, strlen(listing->name));
    name[strcspn(name, "=")] = '\0';
    return g_strconcat(g_strdelimit(g_strdelimit(name, "+", '-'), "/", '_'), ".", entry->id, NULL);
}

typedef struct {
    Place place;
    int part;
    char *name;
} Cursor;

static void cursor_clear(Cursor *cursor)
{
    g_free(cursor->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cursor, cursor_clear)

static gboolean read_name(Cursor *cursor, const char *start)
{
    g_autofree char *padded = g_strconcat(start, &"==="[(strlen(start) + 3) % 4], NULL);
    gsize length = 0;
    g_autofree guchar *bytes =
        g_base64_decode(g_strdelimit(g_strdelimit(padded, "-", '+'), "_", '/'), &length);
    cursor->place.name = cursor->name = g_strndup(bytes ? (const char *)bytes : "", length);
    return g_utf8_validate(cursor->name, (gssize)length, NULL);
}

static gboolean read_cursor(const EntryQuery *query, Cursor *cursor, GError **error)
{
    int parts = query_part_count(query);
    cursor->part = parts == 0 ? WHOLE_LIST : query->backwards ? parts - 1 : 0;
    if (!query->cursor)
        return TRUE;
    g_autofree char *start = g_strndup(query->cursor, strcspn(query->cursor, "."));
    gint64 most = parts > 0 ? parts * EVIDENCE_ORDERS - 1 : G_MAXINT64;
    if (!strchr(query->cursor, '.') ||
        (query->sort == SORT_NAME
             ? !read_name(cursor, start)
             : !g_ascii_string_to_signed(start, 10, 0, most, &cursor->place.number, NULL)))
        return fail(error, ERROR_INPUT, "the cursor is not one that this list gave");
    cursor->place.id = strchr(query->cursor, '.') + 1;
    if (parts > 0) {
        cursor->part = (int)(cursor->place.number / EVIDENCE_ORDERS);
        cursor->place.number %= EVIDENCE_ORDERS;
    }
    return TRUE;
}

/* Moves to the start of the next part in the direction of travel, if there is one. */
static gboolean next_part(const EntryQuery *query, Cursor *cursor)
{
    if (cursor->part == WHOLE_LIST ||
        cursor->part == (query->backwards ? 0 : query_part_count(query) - 1))
        return FALSE;
    cursor->part += query->backwards ? -1 : 1;
    cursor->place = (Place){0};
    return TRUE;
}

static GPtrArray *travel(Store *store, const EntryQuery *query, guint limit, gboolean *has_more,
                         GError **error)
{
    g_auto(Cursor) cursor = {0};
    if (!read_cursor(query, &cursor, error))
        return NULL;
    g_autoptr(GPtrArray) entries = entries_new();
    do {
        /* One row more than the page tells whether there is another page. */
        guint wanted = limit - entries->len;
        g_autoptr(Selection) selection = selection_new(store, query, cursor.part, cursor.place);
        g_autoptr(SqlRows) rows = selection_page(selection, (gint64)wanted + 1, error);
        GPtrArray *found = rows ? entries_from_rows(store, rows, wanted, error) : NULL;
        if (!found)
            return NULL;
        g_ptr_array_extend_and_steal(entries, found);
        *has_more = sql_row_count(rows) > wanted;
    } while (!*has_more && next_part(query, &cursor));
    return g_steal_pointer(&entries);
}

GPtrArray *entry_query_page(Store *store, const EntryQuery *query, char **next_cursor,
                            GError **error)
{
    gboolean has_more = FALSE;
    GPtrArray *entries = travel(store, query, query->limit > 0 ? (guint)query->limit : DEFAULT_PAGE,
                                &has_more, error);
    if (next_cursor)
        *next_cursor = entries && has_more
                           ? entry_query_cursor(query, entries->pdata[entries->len - 1])
                           : NULL;
    for (guint i = 0; entries && query->backwards && i < entries->len / 2; i++) {
        gpointer swapped = entries->pdata[i];
        entries->pdata[i] = entries->pdata[entries->len - 1 - i];
        entries->pdata[entries->len - 1 - i] = swapped;
    }
    return entries;
}

static gboolean visit_all(const GPtrArray *entries, EntryVisitor visit, gpointer data,
                          GError **error)
{
    for (guint i = 0; entries && i < entries->len; i++)
        if (!visit(entries->pdata[i], data, error))
            return FALSE;
    return entries != NULL;
}

/* The entries of the next page of `listed`, in its order. The caller unrefs. */
static GPtrArray *read_listed(Store *store, SqlRows *listed, GError **error)
{
    g_autoptr(json_t) page = json_array();
    for (int i = 0; i < WALK_PAGE && sql_next(listed); i++)
        json_array_append_new(page, json_integer(sql_get_integer(listed, 0)));
    g_autofree char *numbers = json_write(page, JSON_STYLE_COMPACT);
    const char *sql = store_is_postgres(store)
                          ? "SELECT e.data, e.id FROM json_array_elements_text($1::json) WITH "
                            "ORDINALITY AS p (value, "
                            "key)"
                            " JOIN entries e ON e.first_row = p.value::BIGINT ORDER BY p.key"
                          : "SELECT e.data, e.id FROM json_each($1) p CROSS JOIN entries e ON "
                            "e.first_row = p.value"
                            " ORDER BY p.key";
    g_autoptr(SqlRows) rows = sql_query(store, sql, SQL_VALUES(sql_text(numbers)), error);
    return rows ? entries_from_rows(store, rows, WALK_PAGE, error) : NULL;
}

/* No order's index knows an entry's words, and that of ids knows nothing else of it. Each page
 * would find all the matches again, so they are listed once. */
static gboolean each_listed(Store *store, const EntryQuery *query, EntryVisitor visit,
                            gpointer data, GError **error)
{
    g_auto(Cursor) cursor = {0};
    if (!read_cursor(query, &cursor, error))
        return FALSE;
    do {
        g_autoptr(Selection) selection = selection_new(store, query, cursor.part, cursor.place);
        g_autoptr(SqlRows) listed = selection_list(selection, error);
        if (!listed)
            return FALSE;
        for (gint64 left = sql_row_count(listed); left > 0; left -= WALK_PAGE) {
            g_autoptr(GPtrArray) entries = read_listed(store, listed, error);
            if (!visit_all(entries, visit, data, error))
                return FALSE;
        }
    } while (next_part(query, &cursor));
    return TRUE;
}

gboolean entry_query_each(Store *store, const EntryQuery *query, EntryVisitor visit, gpointer data,
                          GError **error)
{
    g_assert(!query->backwards);
    if (query->sort == SORT_ID && !query->cursor &&
        (query->changed_after_row || query->kind || query->states))
        return each_listed(store, query, visit, data, error);
    EntryQuery page = *query;
    /* A few matches are sooner listed than looked for along the order. */
    gint64 matches = page.count_limit = 2 * WALK_PAGE;
    if (query->text && !entry_query_count(store, &page, &matches, error))
        return FALSE;
    if (matches < page.count_limit)
        return each_listed(store, query, visit, data, error);
    page.limit = WALK_PAGE;
    g_autofree char *cursor = g_strdup(query->cursor);
    do {
        g_autofree char *this_page = g_steal_pointer(&cursor);
        page.cursor = this_page;
        g_autoptr(GPtrArray) entries = entry_query_page(store, &page, &cursor, error);
        if (!visit_all(entries, visit, data, error))
            return FALSE;
    } while (cursor && !query->text);
    /* The first page came at once. */
    page.cursor = cursor;
    return !cursor || each_listed(store, &page, visit, data, error);
}

static gboolean add_count(Store *store, const EntryQuery *query, int part, Place after,
                          gint64 *count, GError **error)
{
    gint64 more = 0;
    g_autoptr(Selection) selection = selection_new(store, query, part, after);
    gboolean is_counted = selection_count(selection, &more, error);
    *count += more;
    return is_counted;
}

gboolean entry_query_count(Store *store, const EntryQuery *query, gint64 *count, GError **error)
{
    *count = 0;
    if (!query->cursor)
        return add_count(store, query, WHOLE_LIST, (Place){0}, count, error) &&
               (!query->identified ||
                add_count(store, query, MATCH_IDENTIFIED, (Place){0}, count, error));
    g_auto(Cursor) cursor = {0};
    if (!read_cursor(query, &cursor, error))
        return FALSE;
    do {
        if (!add_count(store, query, cursor.part, cursor.place, count, error))
            return FALSE;
    } while (next_part(query, &cursor));
    return TRUE;
}

gboolean entry_query_has_maker(Store *store, const char *text, gboolean *has, GError **error)
{
    EntryQuery query = {.text = text, .sort = SORT_MATCH, .count_limit = 1};
    gint64 count = 0;
    gboolean is_counted = add_count(store, &query, MATCH_OFFICIAL, (Place){0}, &count, error) &&
                          add_count(store, &query, MATCH_MAKER, (Place){0}, &count, error);
    *has = count > 0;
    return is_counted;
}

gboolean entry_query_rank(Store *store, const Entry *entry, gint64 *rank, GError **error)
{
    g_autoptr(EntryListing) listing = entry_listing(entry);
    return entry_tally_flush(store, error) &&
           sql_fetch_integer(store,
                             "SELECT 1 + (SELECT coalesce(sum(entries), 0) FROM "
                             "entry_trust_tallies WHERE kind = $1 AND trust_order < $2)"
                             " + (SELECT count(*) FROM entries WHERE trust_order = $2 AND id < $3 "
                             "AND is_public = 1 AND kind = $1)",
                             SQL_VALUES(sql_text(listing->kind), sql_integer(listing->trust_order),
                                        sql_text(entry->id)),
                             rank, error);
}

json_t *entry_query_category_page(Store *store, const char *kind, gint64 offset, int limit,
                                  GError **error)
{
    if (!entry_tally_flush(store, error))
        return NULL;
    g_autoptr(SqlRows) rows = sql_query(
        store,
        "SELECT category, sum(entries) FROM entry_tallies WHERE is_by_category = 1 AND category > "
        "''"
        " AND is_public = 1 AND entries > 0 AND ($1 IS NULL OR kind = $1) GROUP BY category"
        " ORDER BY 2 DESC, 1 LIMIT $2 OFFSET $3",
        SQL_VALUES(sql_text(kind), sql_integer(limit), sql_integer(offset)), error);
    if (!rows)
        return NULL;
    json_t *categories = json_array();
    while (sql_next(rows))
        json_array_append_new(categories, json_pack("{s:s, s:I}", "name", sql_get_text(rows, 0),
                                                    "count", (json_int_t)sql_get_integer(rows, 1)));
    return categories;
}

static int compare_ids(gconstpointer a, gconstpointer b)
{
    return strcmp((*(Entry *const *)a)->id, (*(Entry *const *)b)->id);
}

gboolean entry_query_each_with_key(Store *store, const char *key, EntryVisitor visit, gpointer data,
                                   GError **error)
{
    /* Nearly every key is of one entry or a few, for which a list's planning costs most. */
    g_autoptr(GPtrArray) found = entry_store_find(store, key, NULL, error);
    if (found && found->len == MAX_FOUND)
        return entry_query_each(store,
                                &(EntryQuery){.include_private = TRUE, .key = key, .sort = SORT_ID},
                                visit, data, error);
    if (found)
        g_ptr_array_sort(found, compare_ids);
    return visit_all(found, visit, data, error);
}
