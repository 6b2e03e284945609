/* Which entries a list shows, as its address says. */
#pragma once

#include "store/entry_query.h"
#include "view/browse/facet.h"

#define ACTIVE_STATES                                                                              \
    (STATE_BIT(STATE_LISTED) | STATE_BIT(STATE_VERIFIED) | STATE_BIT(STATE_WARNING))

typedef enum {
    FACET_KIND,
    FACET_STATE,
    FACET_GRADE,
    FACET_VERIFICATION,
    FACET_TIER,
    FACET_SORT,
} FacetId;
enum {
    FACET_COUNT = FACET_SORT + 1
};

extern const Facet listing_facets[FACET_COUNT];

/* It borrows its texts, each of which is NULL when it does not apply. */
typedef struct {
    const char *path;
    const char *text;
    const char *category;
    const char *chosen[FACET_COUNT];
    const char *cursor;
} Listing;

MUST_CHECK gboolean listing_parse(Listing *listing, const char *path, const json_t *parameters,
                                  GError **error);

/* Its address, as JSON text. The caller unrefs. */
json_t *listing_url(const Listing *listing);

/* The first page of the same list with one choice changed, or dropped by NULL. */
Listing listing_with(const Listing *listing, FacetId facet, const char *value);

gboolean listing_is_filtered(const Listing *listing);

/* [{name, label, url, is_current}] for all kinds together and then for each. The caller unrefs. */
json_t *listing_kind_links(const Listing *listing);
