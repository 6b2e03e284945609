/* The leaderboard, of everything or of one category. */
#include "base/text.h"
#include "base/translatable.h"
#include "view/browse/browse_pages.h"
#include "view/browse/entry_row.h"
#include "view/browse/listing_table.h"

enum {
    ROWS_FOR_A_LEGACY_ROW = 10,
    ROWS_FOR_A_CATEGORY_LINK = 10,
};

static json_t *counted_kind_links(App *app, const Listing *listing, GError **error)
{
    g_autoptr(json_t) links = listing_kind_links(listing);
    for (size_t i = 0; i < json_array_size(links); i++) {
        json_t *link = json_array_get(links, i);
        Listing of_kind = listing_with(listing, FACET_KIND, member_text(link, "name"));
        json_t *total = listing_total(app, &of_kind, ACTIVE_STATES, error);
        if (!total)
            return NULL;
        member_set(link, "total", total);
    }
    return g_steal_pointer(&links);
}

/* Legacy entries stand apart, below the first page. */
static gboolean add_legacy(App *app, json_t *context, const Listing *listing, int rows,
                           GError **error)
{
    if (listing->cursor || listing->chosen[FACET_STATE])
        return TRUE;
    Listing legacy = listing_with(listing, FACET_STATE, state_name(STATE_LEGACY));
    TableStyle style = {MAX(rows / ROWS_FOR_A_LEGACY_ROW, 1), .is_ranked = TRUE,
                        .credits = member_get(context, "credits")};
    json_t *table = listing_table(app, &legacy, &style, error);
    if (!table)
        return FALSE;
    member_set(table, "legacy_url", listing_url(&legacy));
    member_set_text(table, "box_prefix", "-legacy");
    member_set(context, "legacy", table);
    return TRUE;
}

static json_t *board_context(App *app, const Listing *listing, int rows, GError **error)
{
    g_autoptr(json_t) context =
        json_pack("{s:s, s:s?, s:b, s:b, s:[]}", "section", listing->path, "q", listing->text,
                  "only_legacy", text_equal(listing->chosen[FACET_STATE], state_name(STATE_LEGACY)),
                  "is_filtered", listing_is_filtered(listing), "credits");
    TableStyle style = {rows, ACTIVE_STATES, TRUE, member_get(context, "credits")};
    member_set(context, "list", listing_table(app, listing, &style, error));
    if (!member_get(context, "list") || !add_legacy(app, context, listing, rows, error))
        return NULL;
    member_set(context, "kinds", counted_kind_links(app, listing, error));
    return member_get(context, "kinds") ? g_steal_pointer(&context) : NULL;
}

static json_t *category_links(App *app, const char *kind, int limit, GError **error)
{
    json_t *categories = entry_query_category_page(app->store, kind, 0, limit, error);
    for (size_t i = 0; i < json_array_size(categories); i++) {
        json_t *category = json_array_get(categories, i);
        Listing page = {CATEGORIES_PATH, .category = member_text(category, "name"),
                        .chosen[FACET_KIND] = kind};
        member_set(category, "url", listing_url(&page));
        member_set(category, "label", category_label(page.category));
    }
    return categories;
}

json_t *leaderboard_context(App *app, const json_t *parameters, int rows, GError **error)
{
    Listing listing;
    if (!listing_parse(&listing, LEADERBOARD_PATH, parameters, error))
        return NULL;
    g_autoptr(json_t) context = board_context(app, &listing, rows, error);
    json_t *categories = context ? category_links(app, listing.chosen[FACET_KIND],
                                                  MAX(rows / ROWS_FOR_A_CATEGORY_LINK, 1), error)
                                 : NULL;
    if (!categories)
        return NULL;
    member_set(context, "categories", categories);
    member_set(context, "has_categories", json_boolean(json_array_size(categories) > 0));
    member_set(context, "chosen_category", category_label(listing.category));
    return g_steal_pointer(&context);
}

json_t *category_context(App *app, const json_t *parameters, int rows, GError **error)
{
    Listing listing;
    gint64 count = 0;
    if (!listing_parse(&listing, CATEGORIES_PATH, parameters, error) ||
        !entry_query_count(app->store, &(EntryQuery){.category = listing.category}, &count, error))
        return NULL;
    if (count == 0)
        return fail_null(error, ERROR_NOT_FOUND, N_("no entry is in that category"));
    json_t *context = board_context(app, &listing, rows, error);
    if (!context)
        return NULL;
    member_set_text(context, "heading", listing.category);
    member_set(context, "title_is_name", json_true());
    member_set(context, "search_url",
               listing_url(&(Listing){SEARCH_PATH, .category = listing.category}));
    return context;
}
