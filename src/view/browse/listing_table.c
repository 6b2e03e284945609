#include "view/browse/listing_table.h"

#include "app/search.h"
#include "base/text.h"
#include "base/translatable.h"
#include "rules/battery/verification.h"
#include "rules/register/register.h"
#include "view/browse/entry_row.h"

enum {
    MAX_COUNTED_MATCHES = 1000,
    MAX_READS = 10, /* for one page, when some of what is read is not wanted */
};

/* A listing as the store takes it. */
typedef struct {
    EntryQuery query;
    char *tier_key, *verification_key;
    /* It depends on the time, so the store finds only those that may have it. */
    const char *verification;
} Selection;

static void selection_clear(Selection *selection)
{
    g_free(selection->tier_key);
    g_free(selection->verification_key);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Selection, selection_clear)

static gboolean selection_init(Selection *selection, App *app, const Listing *listing,
                               const TableStyle *style, GError **error)
{
    const char *const *chosen = listing->chosen;
    selection->verification = chosen[FACET_VERIFICATION];
    selection->verification_key = verification_key(chosen[FACET_VERIFICATION]);
    selection->tier_key = chosen[FACET_TIER] ? register_key("tier", chosen[FACET_TIER]) : NULL;
    selection->query = (EntryQuery){
        .text = listing->text,
        .kind = chosen[FACET_KIND],
        .category = listing->category,
        .grade = chosen[FACET_GRADE],
        .key = selection->tier_key,
        .more_keys = {selection->verification_key},
        .states = style->states,
        .sort = style->is_ranked ? SORT_TRUST : SORT_MATCH,
    };
    State state;
    if (chosen[FACET_STATE] && state_parse(chosen[FACET_STATE], &state, NULL))
        selection->query.states = STATE_BIT(state);
    return (!chosen[FACET_SORT] ||
            entry_sort_parse(chosen[FACET_SORT], &selection->query.sort, error)) &&
           search_prepare(app, app->store, &selection->query, error);
}

/* A page's cursor is "aPLACE.CURSOR" for the entries after the store's cursor, or "bPLACE.CURSOR"
 * for those before. PLACE counts the entries above that boundary, which spares counting them. */
static gboolean read_cursor(const char *cursor, EntryQuery *query, gint64 *place, GError **error)
{
    if (!cursor)
        return TRUE;
    char *end = NULL;
    *place = g_ascii_strtoll(cursor + 1, &end, 10);
    if ((*cursor != 'a' && *cursor != 'b') || *end != '.' || *place < 0 || *place > G_MAXINT)
        return fail(error, ERROR_INPUT, N_("the cursor is not one that this list gave"));
    query->backwards = *cursor == 'b';
    query->cursor = end + 1;
    return TRUE;
}

static json_t *page_url(const Listing *listing, char side, gint64 place, const char *boundary)
{
    g_autofree char *cursor = g_strdup_printf("%c%" G_GINT64_FORMAT ".%s", side, place, boundary);
    Listing page = *listing;
    page.cursor = boundary ? cursor : NULL;
    return listing_url(&page);
}

static void drop_other_statuses(GPtrArray *entries, const char *wanted, const RuleContext *rules)
{
    for (guint i = entries->len; wanted && i-- > 0;) {
        VerificationStatus status =
            verification_status(verification_standing(entries->pdata[i]), rules);
        if (!text_equal(verification_status_names[status], wanted))
            g_ptr_array_remove_index(entries, i);
    }
}

/* `*further` continues in the same direction, and is NULL at the end of the list. */
static GPtrArray *read_entries(App *app, const Selection *selection, int rows, char **further,
                               GError **error)
{
    RuleContext rules = app_rule_context(app);
    EntryQuery query = selection->query;
    g_autoptr(GPtrArray) entries = entries_new();
    *further = g_strdup(query.cursor);
    for (int reads = 0; reads == 0 || (*further && (int)entries->len < rows && reads < MAX_READS);
         reads++) {
        g_autofree char *cursor = g_steal_pointer(further);
        query.cursor = cursor;
        query.limit = rows - (int)entries->len;
        GPtrArray *more = entry_query_page(app->store, &query, further, error);
        if (!more)
            return NULL;
        drop_other_statuses(more, selection->verification, &rules);
        if (query.backwards) {
            g_ptr_array_extend_and_steal(more, entries);
            entries = more;
        } else {
            g_ptr_array_extend_and_steal(entries, more);
        }
    }
    return g_steal_pointer(&entries);
}

static json_t *total_of(Store *store, const Selection *selection, GError **error)
{
    EntryQuery query = selection->query;
    query.cursor = NULL;
    query.backwards = FALSE;
    query.count_limit = query.text || query.key ? MAX_COUNTED_MATCHES + 1 : 0;
    gint64 count = 0;
    if (selection->verification)
        return json_null();
    if (!entry_query_count(store, &query, &count, error))
        return NULL;
    gboolean is_capped = query.count_limit > 0 && count > MAX_COUNTED_MATCHES;
    return json_pack("{s:I, s:b}", "count", (json_int_t)(is_capped ? MAX_COUNTED_MATCHES : count),
                     "is_capped", is_capped);
}

json_t *listing_total(App *app, const Listing *listing, unsigned states, GError **error)
{
    g_auto(Selection) selection = {0};
    return selection_init(&selection, app, listing, &(TableStyle){.states = states}, error)
               ? total_of(app->store, &selection, error)
               : NULL;
}

static void add_pager(json_t *table, const Listing *listing, const EntryQuery *query,
                      const GPtrArray *entries, const char *further, gint64 above)
{
    gboolean is_empty = entries->len == 0;
    g_autofree char *top = is_empty ? NULL : entry_query_cursor(query, entries->pdata[0]);
    g_autofree char *bottom =
        is_empty ? NULL : entry_query_cursor(query, entries->pdata[entries->len - 1]);
    const char *before = query->backwards ? further : query->cursor ? top : NULL;
    const char *after = query->backwards ? bottom : further;
    member_set(table, "previous", before ? page_url(listing, 'b', above, before) : NULL);
    member_set(table, "next", after ? page_url(listing, 'a', above + entries->len, after) : NULL);
    member_set(table, "first",
               before || (is_empty && query->cursor) ? page_url(listing, 'a', 0, NULL) : NULL);
}

static void add_order(json_t *table, const Listing *listing, EntrySort sort, gboolean is_ranked)
{
    Listing by_trust = listing_with(listing, FACET_SORT, is_ranked ? NULL : "trust");
    Listing by_health = listing_with(listing, FACET_SORT, "health");
    member_set(table, "by_trust_url", listing_url(&by_trust));
    member_set(table, "by_health_url", listing_url(&by_health));
    member_set(table, "by_trust", json_boolean(sort == SORT_TRUST));
    member_set(table, "by_health", json_boolean(sort == SORT_HEALTH));
    member_set(table, "is_ranked",
               json_boolean(is_ranked && (sort == SORT_TRUST || sort == SORT_HEALTH)));
}

static gboolean add_rows(App *app, json_t *table, const GPtrArray *entries, gint64 above,
                         json_t *credits, GError **error)
{
    gboolean follows_a_score = TRUE;
    for (guint i = 0; i < entries->len; i++) {
        json_t *row = entry_row(app, entries->pdata[i], credits, error);
        if (!row)
            return FALSE;
        gboolean is_measured = member_get(row, "trust") != NULL;
        member_set(row, "box", json_integer(above + i + 1));
        member_set(row, "place", is_measured ? json_integer(above + i + 1) : NULL);
        member_set(row, "starts_unranked", json_boolean(follows_a_score && !is_measured));
        json_array_append_new(member_get(table, "rows"), row);
        follows_a_score = is_measured;
    }
    return TRUE;
}

json_t *listing_table(App *app, const Listing *listing, const TableStyle *style, GError **error)
{
    g_auto(Selection) selection = {0};
    gint64 above = 0;
    if (!selection_init(&selection, app, listing, style, error) ||
        !read_cursor(listing->cursor, &selection.query, &above, error))
        return NULL;
    g_autofree char *further = NULL;
    g_autoptr(GPtrArray) entries = read_entries(app, &selection, style->rows, &further, error);
    json_t *total = entries ? total_of(app->store, &selection, error) : NULL;
    if (!total)
        return NULL;
    if (selection.query.backwards)
        above = further ? MAX(above - entries->len, 0) : 0;

    g_autoptr(json_t) table =
        json_pack("{s:[], s:b, s:o}", "rows", "has_rows", entries->len > 0, "total", total);
    add_order(table, listing, selection.query.sort, style->is_ranked);
    add_pager(table, listing, &selection.query, entries, further, above);
    return add_rows(app, table, entries, above, style->credits, error) ? g_steal_pointer(&table)
                                                                       : NULL;
}
