/* The entries whose trust rose or fell most. */
#include "app/find.h"
#include "base/translatable.h"
#include "rules/standing.h"
#include "store/score_store.h"
#include "view/browse/browse_pages.h"
#include "view/browse/entry_row.h"
#include "view/browse/listing.h"
#include "view/page.h"

#include <math.h>

const NavLink movers_link = {N_("Movers"), MOVERS_PATH, 2, .in_footer = TRUE};

static json_t *movers_table(App *app, const MoveQuery *query, json_t *credits, GError **error)
{
    g_autoptr(json_t) moves = score_moves(app->store, query, error);
    for (size_t i = 0; i < json_array_size(moves); i++) {
        json_t *move = json_array_get(moves, i);
        g_autoptr(Entry) entry = find_public_entry(app, member_text(move, "id"), error);
        json_t *row = entry ? entry_row(app, entry, credits, error) : NULL;
        if (!row)
            return NULL;
        member_set(move, "distance", json_real(fabs(member_number(move, "change", 0))));
        json_object_update_new(move, row);
    }
    return moves ? json_pack("{s:O, s:b, s:b}", "rows", moves, "has_rows",
                             json_array_size(moves) > 0, "is_falling", query->falling)
                 : NULL;
}

json_t *movers_context(App *app, const json_t *parameters, int rows, GError **error)
{
    Listing listing;
    if (!listing_parse(&listing, MOVERS_PATH, parameters, error))
        return NULL;
    g_autoptr(json_t) context =
        json_pack("{s:o, s:i, s:f, s:[], s:[]}", "kinds", listing_kind_links(&listing), "days",
                  MOVE_DAYS, "least_points", SCORE_MOVE_POINTS, "tables", "credits");
    member_set(context, "longest_days", json_integer(LONGEST_MOVE_DAYS));
    for (int falling = FALSE; falling <= TRUE; falling++) {
        MoveQuery query = {falling, listing.chosen[FACET_KIND], app_now(app), rows};
        json_t *table = movers_table(app, &query, member_get(context, "credits"), error);
        if (!table)
            return NULL;
        json_array_append_new(member_get(context, "tables"), table);
    }
    return g_steal_pointer(&context);
}
