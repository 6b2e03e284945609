#include "store/entry_selection.h"

#include "store/entry_table.h"
#include "store/entry_tally.h"
#include "store/search/index.h"

enum {
    FEW = 1000,        /* entries that are sooner sorted than looked for */
    GLANCE_PAGES = 16, /* a word that one entry in sixteen has fills a page from these */
    MAX_KEYS = MAX_MORE_KEYS + 2,
    FIRST_KEY_VALUE = 15,
};

/* What yields the entries that are then tested and sorted. */
typedef enum {
    FROM_IDENTIFIED,
    FROM_KEY, /* and one for each further key */
    FROM_CHANGES = FROM_KEY + MAX_KEYS,
    FROM_GROUPS,
    FROM_WORDS,
    FROM_GLANCE, /* the start of the list, as it would be without its words */
    FROM_ORDER,  /* nothing: an index is walked */
} Source;

struct Selection {
    Store *store;
    const EntryQuery *query;
    Match match;
    Place after;
    char *keys[MAX_KEYS + 1];
    char *key_sources[MAX_KEYS];
    char *index_words;   /* for the word index */
    char *row_words;     /* to test one row */
    char *better_wholes; /* a row that has these, or these words, is in an earlier part */
    char *better_words;
};

/* Runs `sql`, in which these are the values. The keys follow from $15. */
static SqlRows *run(const Selection *s, const char *sql, gint64 limit, GError **error)
{
    const EntryQuery *query = s->query;
    SqlValue values[FIRST_KEY_VALUE + MAX_KEYS] = {
        sql_integer(limit),                                                     /* $1 */
        sql_integer(!query->include_private),                                   /* $2 */
        sql_text(query->kind),                                                  /* $3 */
        sql_text(query->category),                                              /* $4 */
        sql_text(query->grade),                                                 /* $5 */
        sql_integer(query->states ? query->states : G_MAXUINT),                 /* $6 */
        sql_integer(query->identified),                                         /* $7 */
        sql_text(s->better_wholes),                                             /* $8 */
        sql_integer(query->changed_after_row),                                  /* $9 */
        sql_text(s->after.id),                                                  /* $10 */
        s->after.name ? sql_text(s->after.name) : sql_integer(s->after.number), /* $11 */
        sql_text(s->index_words),                                               /* $12 */
        sql_text(s->row_words),                                                 /* $13 */
        sql_text(s->better_words),                                              /* $14 */
    };
    for (int i = 0; s->keys[i]; i++)
        values[FIRST_KEY_VALUE - 1 + i] = sql_text(s->keys[i]);
    return sql_query(s->store, sql, values, error);
}

#define IN_GROUP(table)                                                                            \
    table ".is_public >= $2 AND ($3 IS NULL OR " table ".kind = $3) AND ($4 IS NULL OR " table     \
          ".category = $4)"                                                                        \
          " AND ($5 IS NULL OR " table ".grade = $5) AND ($6 >> CAST(" table                       \
          ".state AS INTEGER)) & 1 = 1"

int query_part_count(const EntryQuery *query)
{
    if (query->sort != SORT_MATCH)
        return 0;
    return query->text ? MATCH_ANY : query->part_keys[0] ? 2 : 0;
}

static void add_key(Selection *s, const char *key)
{
    guint count = g_strv_length(s->keys);
    if (!key)
        return;
    s->keys[count] = stored_key(key);
    s->key_sources[count] = g_strdup_printf("SELECT first_row FROM entry_keys WHERE key = $%u",
                                            FIRST_KEY_VALUE + count);
}

/* The index gives these by a whole name, and not by the words of the text. */
static gboolean is_by_whole_name(const Selection *s)
{
    return s->match >= MATCH_OFFICIAL && s->match <= MATCH_NAME;
}

static void choose_words(Selection *s, const char *text)
{
    gboolean is_postgres = store_is_postgres(s->store);
    SearchDialect of_row = is_postgres ? SEARCH_TSQUERY : SEARCH_PLAIN;
    s->index_words = search_query(text, s->match, is_postgres ? SEARCH_TSQUERY : SEARCH_FTS5);
    s->row_words = search_query(text, is_by_whole_name(s) ? MATCH_ANY : s->match, of_row);
    if (s->match > MATCH_OFFICIAL && s->match != MATCH_ANY)
        s->better_wholes = search_query_up_to(text, MIN(s->match - 1, MATCH_NAME), of_row);
    if (s->match > MATCH_IN_NAME && s->match != MATCH_ANY)
        s->better_words = search_query(text, s->match - 1, of_row);
}

Selection *selection_new(Store *store, const EntryQuery *query, int part, Place after)
{
    Selection *s = g_new(Selection, 1);
    *s = (Selection){store, query, query->text && part != WHOLE_LIST ? (Match)part : MATCH_ANY,
                     after};
    add_key(s, query->key);
    for (int i = 0; i < MAX_MORE_KEYS; i++)
        add_key(s, query->more_keys[i]);
    if (!query->text && part != WHOLE_LIST)
        add_key(s, query->part_keys[part]);
    if (query->text && s->match != MATCH_IDENTIFIED)
        choose_words(s, query->text);
    return s;
}

void selection_free(Selection *s)
{
    if (!s)
        return;
    for (int i = 0; i < MAX_KEYS; i++) {
        g_free(s->keys[i]);
        g_free(s->key_sources[i]);
    }
    g_free(s->index_words);
    g_free(s->row_words);
    g_free(s->better_wholes);
    g_free(s->better_words);
    g_free(s);
}

/* The query for a source's first rows; NULL when its filter is not set. */
static const char *source_sql(const Selection *s, Source source)
{
    const EntryQuery *query = s->query;
    if (source >= FROM_KEY && source < FROM_CHANGES)
        return s->key_sources[source - FROM_KEY];
    switch (source) {
    case FROM_IDENTIFIED:
        return s->match == MATCH_IDENTIFIED ? "SELECT first_row FROM entries WHERE first_row = $7"
                                            : NULL;
    case FROM_CHANGES:
        return query->changed_after_row ? "SELECT first_row FROM entries WHERE last_row > $9"
                                        : NULL;
    case FROM_GROUPS:
#define OF_GROUPS(filter)                                                                          \
    "SELECT g.first_row FROM entry_tallies t CROSS JOIN entries g WHERE t.is_by_category = "       \
    "1" filter                                                                                     \
    " AND " IN_GROUP("t") " AND g.category = t.category AND g.kind = t.kind AND g.state = "        \
                          "t.state AND g.grade = t.grade AND g.is_public = t.is_public"
        if (query->category)
            return OF_GROUPS(" AND t.category = $4");
        return query->kind || query->grade || query->states ? OF_GROUPS("") : NULL;
    case FROM_WORDS:
        if (!s->index_words)
            return NULL;
        return store_is_postgres(s->store) ? SEARCH_POSTGRES("$12") : SEARCH_SQLITE("$12");
    default:
        return NULL;
    }
}

static void add_row_test(GString *sql, const Selection *s, const char *words)
{
    if (store_is_postgres(s->store))
        g_string_append_printf(
            sql, "(SELECT words @@ %s::tsquery FROM entry_words WHERE first_row = e.first_row)",
            words);
    else
        g_string_append_printf(
            sql, "(SELECT has_words(words, %s) FROM entry_words WHERE rowid = e.first_row)", words);
}

static void add_word_filters(GString *sql, const Selection *s, Source source)
{
    if (!s->index_words)
        return;
    g_string_append(sql, " AND +e.first_row <> $7");
    if (source == FROM_ORDER)
        g_string_append_printf(sql, " AND +e.first_row IN (%s)", source_sql(s, FROM_WORDS));
    if (is_by_whole_name(s) || (source != FROM_ORDER && source != FROM_WORDS))
        add_row_test(g_string_append(sql, " AND "), s, "$13");
    if (s->better_wholes)
        add_row_test(g_string_append(sql, " AND NOT "), s, "$8");
    if (s->better_words)
        add_row_test(g_string_append(sql, " AND NOT "), s, "$14");
}

/* The columns of an order; an expression hides a column from its index. */
typedef struct {
    const char *first;
    const char *id; /* NULL when the first is enough */
    gboolean descends;
} Order;

static Order order_of(const Selection *s, gboolean by_index)
{
    const char *id = by_index ? "e.id" : "e.id || ''";
    gboolean back = s->query->backwards;
    if (query_part_count(s->query) > 0)
        return (Order){by_index ? "e.evidence_order" : "+e.evidence_order", id, back};
    switch (s->query->sort) {
    case SORT_HEALTH:
        return (Order){by_index ? "e.health_order" : "+e.health_order", id, back};
    case SORT_ID:
        return (Order){id, NULL, back};
    case SORT_NAME:
        return (Order){by_index ? "e.name" : "e.name || ''", id, back};
    case SORT_NEWEST:
        return (Order){by_index ? "e.first_row" : "+e.first_row", NULL, !back};
    default:
        return (Order){by_index ? "e.trust_order" : "+e.trust_order", id, back};
    }
}

static void add_filters(GString *sql, const Selection *s, Order order)
{
    /* Left bare, PostgreSQL guesses that these pass almost nothing, and sorts the whole table. */
    g_string_append(sql, "CASE WHEN " IN_GROUP("e") " THEN TRUE ELSE FALSE END");
    for (int i = 0; s->keys[i]; i++)
        g_string_append_printf(sql, " AND EXISTS (%s AND first_row = e.first_row)",
                               s->key_sources[i]);
    if (s->query->changed_after_row)
        g_string_append(sql, " AND +e.last_row > $9");
    char beyond = order.descends ? '<' : '>';
    if (s->after.id && order.id)
        g_string_append_printf(sql, " AND (%s, %s) %c ($11, $10)", order.first, order.id, beyond);
    else if (s->after.id)
        g_string_append_printf(sql, " AND %s %c %s", order.first, beyond,
                               s->query->sort == SORT_ID ? "$10" : "$11");
}

static void add_order(GString *sql, Order order)
{
    const char *direction = order.descends ? " DESC" : "";
    g_string_append_printf(sql, " ORDER BY %s%s", order.first, direction);
    if (order.id)
        g_string_append_printf(sql, ", %s%s", order.id, direction);
}

/* Appends the FROM and the WHERE. Saying that a source is few keeps PostgreSQL from scanning. */
static void add_body(GString *sql, const Selection *s, Source source, gboolean is_few)
{
    if (source == FROM_ORDER) {
        g_string_append(sql, " FROM entries e WHERE ");
    } else if (source == FROM_GLANCE) {
        g_string_append(sql, " FROM (SELECT e.first_row FROM entries e WHERE ");
        add_filters(sql, s, order_of(s, TRUE));
        add_order(sql, order_of(s, TRUE));
        g_string_append_printf(sql, " LIMIT $1 * %d", GLANCE_PAGES);
    } else {
        g_string_append_printf(sql, " FROM (%s", source_sql(s, source));
        if (is_few)
            g_string_append_printf(sql, " LIMIT %d", 2 * FEW);
    }
    if (source != FROM_ORDER)
        g_string_append(sql, ") s CROSS JOIN entries e WHERE e.first_row = s.first_row AND ");
    add_filters(sql, s, order_of(s, source == FROM_ORDER));
    add_word_filters(sql, s, source);
}

static SqlRows *page_from(const Selection *s, Source source, gint64 limit, GError **error)
{
    g_autoptr(GString) sql = g_string_new("SELECT e.data, e.id");
    add_body(sql, s, source, TRUE);
    add_order(sql, order_of(s, source == FROM_ORDER));
    return run(s, g_string_append(sql, " LIMIT $1")->str, limit, error);
}

static gboolean fetch_count(const Selection *s, const char *sql, gint64 limit, gint64 *count,
                            GError **error)
{
    g_autoptr(SqlRows) rows = run(s, sql, limit, error);
    *count = rows && sql_next(rows) ? sql_get_integer(rows, 0) : 0;
    return rows != NULL;
}

static gboolean count_groups(const Selection *s, gint64 *count, GError **error)
{
#define SUM_TALLIES(filter)                                                                        \
    "SELECT sum(t.entries) FROM entry_tallies t WHERE " filter " AND " IN_GROUP("t")
    return entry_tally_flush(s->store, error) &&
           fetch_count(s,
                       s->query->category ? SUM_TALLIES("t.is_by_category = 1 AND t.category = $4")
                                          : SUM_TALLIES("t.is_by_category = 0"),
                       0, count, error);
}

/* Counts no further than FEW, which a source that is not set has too. */
static gboolean count_few(const Selection *s, Source source, gint64 *count, GError **error)
{
    *count = FEW;
    if (!source_sql(s, source))
        return TRUE;
    g_autofree char *sql =
        g_strdup_printf("SELECT count(*) FROM (%s LIMIT $1) s", source_sql(s, source));
    return source == FROM_GROUPS ? count_groups(s, count, error)
                                 : fetch_count(s, sql, FEW, count, error);
}

static SqlRows *no_rows(const Selection *s, GError **error)
{
    return sql_query(s->store, "SELECT 1 WHERE 1 = 0", NULL, error);
}

static gboolean is_surely_empty(const Selection *s)
{
    if (s->match == MATCH_IDENTIFIED)
        return !s->query->identified;
    return s->row_words && (!*s->row_words || !*s->index_words);
}

SqlRows *selection_page(Selection *s, gint64 limit, GError **error)
{
    if (is_surely_empty(s))
        return no_rows(s, error);
    gint64 count;
    for (Source source = 0; source < FROM_WORDS && !is_by_whole_name(s); source++) {
        if (!count_few(s, source, &count, error))
            return NULL;
        if (count < FEW)
            return page_from(s, source, limit, error);
    }
    if (!s->query->text)
        return page_from(s, FROM_ORDER, limit, error);

    /* The index lists every match of a prefix before it gives the first, so it is asked last. */
    if (!is_by_whole_name(s)) {
        g_autoptr(SqlRows) glanced = page_from(s, FROM_GLANCE, limit, error);
        if (!glanced || sql_row_count(glanced) == limit)
            return g_steal_pointer(&glanced);
    }
    if (!count_few(s, FROM_WORDS, &count, error))
        return NULL;
    return count == 0 ? no_rows(s, error)
                      : page_from(s, count < FEW ? FROM_WORDS : FROM_ORDER, limit, error);
}

/* To go through all matches, any filter's own index will do. */
static Source any_source(const Selection *s)
{
    if (s->index_words && (!s->keys[0] || is_by_whole_name(s)))
        return FROM_WORDS;
    Source source = FROM_IDENTIFIED;
    while (source < FROM_ORDER && !source_sql(s, source))
        source++;
    return source;
}

SqlRows *selection_list(Selection *s, GError **error)
{
    if (is_surely_empty(s))
        return selection_page(s, 0, error);
    Source source = any_source(s);
    g_autoptr(GString) sql = g_string_new("SELECT e.first_row");
    add_body(sql, s, source, FALSE);
    add_order(sql, order_of(s, source == FROM_ORDER));
    return entry_tally_flush(s->store, error) ? run(s, sql->str, 0, error) : NULL;
}

gboolean selection_count(Selection *s, gint64 *count, GError **error)
{
    *count = 0;
    Source source = any_source(s);
    gint64 limit = s->query->count_limit > 0 ? s->query->count_limit : G_MAXINT;
    if (is_surely_empty(s))
        return TRUE;
    if (!s->after.id && (source == FROM_GROUPS || source == FROM_ORDER))
        return count_groups(s, count, error);
    g_autoptr(GString) sql = g_string_new("SELECT count(*) FROM (SELECT 1");
    add_body(sql, s, source, FALSE);
    return entry_tally_flush(s->store, error) &&
           fetch_count(s, g_string_append(sql, " LIMIT $1) counted")->str, limit, count, error);
}
