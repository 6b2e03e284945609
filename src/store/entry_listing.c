#include "store/entry_listing.h"

#include "base/text.h"
#include "rules/lifecycle.h"
#include "rules/search/terms.h"
#include "rules/trust.h"

#include <math.h>
#include <string.h>

enum {
    MAX_NAME_BYTES = 60,
    ORDER_OF_UNMEASURED = 1001,
    ORDER_OF_UNSCORED,
};

static gint64 score_order(double score)
{
    return 1000 - lround(score * 10);
}

TrustOrders trust_orders_below(double trust)
{
    /* With nothing measured, an entry has points only for its identity. */
    gboolean needs_evidence = trust > dimension_maximum(&present_trust, DIMENSION_IDENTITY);
    return (TrustOrders){score_order(trust) + 1,
                         needs_evidence ? ORDER_OF_UNMEASURED : score_order(0)};
}

char *listing_name(const char *name)
{
    char *folded = text_fold(name);
    if (strlen(folded) > MAX_NAME_BYTES)
        *g_utf8_prev_char(folded + MAX_NAME_BYTES + 1) = '\0';
    return folded;
}

EntryListing *entry_listing(const Entry *entry)
{
    Trust trust = trust_of(entry);
    gboolean is_measured = trust_is_measured(entry);
    gint64 last = trust.is_scored ? ORDER_OF_UNMEASURED : ORDER_OF_UNSCORED;
    const char *category = entry_claim(entry, "category");
    EntryListing *listing = g_new(EntryListing, 1);
    *listing = (EntryListing){
        .kind = g_strdup(entry_kind(entry)),
        .category = g_strdup(category ? category : ""),
        .state = lifecycle_state(entry),
        .grade = trust.grade->letter,
        .is_public = entry_is_public(entry),
        .trust_order = is_measured ? score_order(trust.score) : last,
        .health_order = is_measured ? score_order(health_of(entry)) : last,
        .name = listing_name(entry_name(entry)),
    };
    listing->evidence_order = evidence_order(entry, listing->trust_order);
    return listing;
}

void entry_listing_free(EntryListing *listing)
{
    if (!listing)
        return;
    g_free(listing->kind);
    g_free(listing->category);
    g_free(listing->name);
    g_free(listing);
}

gboolean entry_listings_share_group(const EntryListing *a, const EntryListing *b)
{
    return a->state == b->state && a->is_public == b->is_public && text_equal(a->kind, b->kind) &&
           text_equal(a->category, b->category) && text_equal(a->grade, b->grade);
}
