/* One search over every kind, with its form. */
#include "base/text.h"
#include "base/translatable.h"
#include "view/browse/browse_pages.h"
#include "view/browse/entry_row.h"
#include "view/browse/listing_table.h"
#include "view/page.h"

const NavLink search_link = {N_("Search"), SEARCH_PATH, 1, .in_footer = TRUE};

/* The largest categories, and the chosen one in any case. */
static json_t *category_options(App *app, const Listing *listing, int limit, GError **error)
{
    json_t *options = entry_query_category_page(app->store, NULL, 0, limit, error);
    gboolean has_chosen = !listing->category;
    for (size_t i = 0; i < json_array_size(options); i++)
        has_chosen |=
            text_equal(member_text(json_array_get(options, i), "name"), listing->category);
    if (options && !has_chosen)
        json_array_insert_new(options, 0, json_pack("{s:s}", "name", listing->category));

    for (size_t i = 0; i < json_array_size(options); i++) {
        json_t *option = json_array_get(options, i);
        const char *name = member_text(option, "name");
        member_set(option, "label", category_label(name));
        member_set(option, "is_chosen", json_boolean(text_equal(name, listing->category)));
    }
    return options;
}

json_t *search_context(App *app, const json_t *parameters, int rows, GError **error)
{
    Listing listing;
    if (!listing_parse(&listing, SEARCH_PATH, parameters, error))
        return NULL;
    g_autoptr(json_t) context =
        json_pack("{s:s?, s:[], s:[]}", "q", listing.text, "menus", "credits");
    for (int id = 0; id < FACET_COUNT; id++)
        json_array_append_new(member_get(context, "menus"),
                              facet_menu(&listing_facets[id], listing.chosen[id]));

    Listing filters = listing;
    filters.text = NULL;
    member_set(context, "unfiltered_url",
               listing_is_filtered(&filters)
                   ? listing_url(&(Listing){SEARCH_PATH, .text = listing.text})
                   : NULL);

    TableStyle style = {rows, .credits = member_get(context, "credits")};
    member_set(context, "list", listing_table(app, &listing, &style, error));
    if (!member_get(context, "list"))
        return NULL;
    member_set(context, "categories", category_options(app, &listing, rows, error));
    return member_get(context, "categories") ? g_steal_pointer(&context) : NULL;
}
