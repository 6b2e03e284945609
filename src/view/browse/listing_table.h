/* One page of a listing, for the template browse-table. */
#pragma once

#include "app/app.h"
#include "view/browse/listing.h"

typedef struct {
    int rows;
    unsigned states; /* STATE_BITs to show when the listing names none; 0 for all */
    gboolean
        is_ranked;   /* its rows are numbered, and are ordered by trust unless it says otherwise */
    json_t *credits; /* a list that gains those who gathered the rows' imported evidence */
} TableStyle;

/* {rows, has_rows, total: {count, is_capped}, first, previous, next, ...}. `total` is null when
 * only reading every entry would tell. The caller unrefs. */
MUST_CHECK json_t *listing_table(App *app, const Listing *listing, const TableStyle *style,
                                 GError **error);

/* That `total` alone. The caller unrefs. */
MUST_CHECK json_t *listing_total(App *app, const Listing *listing, unsigned states, GError **error);
