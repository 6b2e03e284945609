#include "view/leaderboard.h"

#include "base/text.h"
#include "view/entry_page.h"

enum {
    PAGE_ROWS = 100,
    LEGACY_ROWS = 20,
    MAX_CATEGORY_LINKS = 24,
};

#define ACTIVE_STATES                                                                              \
    (STATE_BIT(STATE_LISTED) | STATE_BIT(STATE_VERIFIED) | STATE_BIT(STATE_WARNING))

static void add_parameter(GString *url, const char *name, const char *value)
{
    if (!value)
        return;
    g_string_append_printf(url, "%c%s=", url->len == 1 ? '?' : '&', name);
    g_string_append_uri_escaped(url, value, NULL, FALSE);
}

static json_t *link_to(const EntryQuery *query)
{
    g_autoptr(GString) url = g_string_new("/");
    add_parameter(url, "q", query->text);
    add_parameter(url, "kind", query->kind);
    add_parameter(url, "category", query->category);
    add_parameter(url, "state",
                  query->states == STATE_BIT(STATE_LEGACY) ? state_name(STATE_LEGACY) : NULL);
    add_parameter(url, "sort", query->sort == SORT_HEALTH ? "health" : NULL);
    add_parameter(url, "cursor", query->cursor);
    return json_text(url->str);
}

/* {rows, total, next}, with the rows numbered from where the cursor stands. */
static json_t *list_context(Store *store, const EntryQuery *query, json_t *credits, GError **error)
{
    EntryQuery from_start = *query;
    from_start.cursor = NULL;
    gint64 total;
    if (!entry_query_count(store, &from_start, &total, error))
        return NULL;
    gint64 remaining = total;
    if (query->cursor && !entry_query_count(store, query, &remaining, error))
        return NULL;
    g_autofree char *next_cursor = NULL;
    g_autoptr(GPtrArray) entries = entry_query_page(store, query, &next_cursor, error);
    if (!entries)
        return NULL;

    json_t *rows = json_array();
    for (guint i = 0; i < entries->len; i++) {
        json_t *row = entry_row_context(entries->pdata[i]);
        member_set(row, "place", json_integer(total - remaining + i + 1));
        json_array_append_new(rows, row);
        const char *credit = entry_credit(entries->pdata[i]);
        if (credit && !json_list_has(credits, credit))
            json_array_append_new(credits, json_text(credit));
    }
    EntryQuery next = *query;
    next.cursor = next_cursor;
    return json_pack("{s:o, s:b, s:I, s:b, s:o, s:o}", "rows", rows, "has_rows", entries->len > 0,
                     "total", (json_int_t)total, "is_one", total == 1, "next",
                     next_cursor ? link_to(&next) : json_null(), "first",
                     query->cursor ? link_to(&from_start) : json_null());
}

static json_t *category_links(Store *store, EntryQuery query, GError **error)
{
    json_t *categories = entry_query_categories(store, query.kind, error);
    const char *chosen = query.category;
    for (size_t i = json_array_size(categories); i-- > 0;) {
        json_t *category = json_array_get(categories, i);
        query.category = member_text(category, "name");
        gboolean is_current = text_equal(query.category, chosen);
        member_set(category, "url", link_to(&query));
        member_set(category, "is_current", json_boolean(is_current));
        if (i >= MAX_CATEGORY_LINKS && !is_current)
            json_array_remove(categories, i);
    }
    return categories;
}

static void add_links(json_t *context, const EntryQuery *query)
{
    EntryQuery other = *query;
    other.sort = SORT_TRUST;
    member_set(context, "by_trust_url", link_to(&other));
    other.sort = SORT_HEALTH;
    member_set(context, "by_health_url", link_to(&other));
    other = *query;
    other.category = NULL;
    member_set(context, "all_categories_url", link_to(&other));
}

json_t *leaderboard_context(App *app, const EntryQuery *query, gboolean only_legacy, GError **error)
{
    g_autoptr(json_t) context =
        json_pack("{s:s, s:s?, s:s?, s:s?, s:b, s:b, s:b, s:[]}", "section", "/", "q", query->text,
                  "kind", query->kind, "chosen_category", query->category, "by_health",
                  query->sort == SORT_HEALTH, "only_legacy", only_legacy, "is_filtered",
                  query->text || query->kind || query->category || only_legacy, "credits");
    json_t *credits = member_get(context, "credits");

    EntryQuery main = *query;
    main.states = only_legacy ? STATE_BIT(STATE_LEGACY) : ACTIVE_STATES;
    main.limit = PAGE_ROWS;
    g_autoptr(Transaction) moment = store_begin_read(app->store, error);
    member_set(context, "list", moment ? list_context(app->store, &main, credits, error) : NULL);
    if (!member_get(context, "list"))
        return NULL;

    main.cursor = NULL;
    add_links(context, &main);
    member_set(context, "categories", category_links(app->store, main, error));
    if (!member_get(context, "categories"))
        return NULL;
    if (only_legacy || query->cursor)
        return g_steal_pointer(&context);

    main.states = STATE_BIT(STATE_LEGACY);
    main.limit = LEGACY_ROWS;
    member_set(context, "legacy", list_context(app->store, &main, credits, error));
    return member_get(context, "legacy") ? g_steal_pointer(&context) : NULL;
}
