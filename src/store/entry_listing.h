/* The columns by which lists find, sort and count an entry. */
#pragma once

#include "record/entry.h"

typedef struct {
    char *kind;
    char *category; /* empty for none */
    State state;
    const char *grade;
    gboolean is_public;
    gint64 trust_order; /* see the table's migration */
    gint64 health_order;
    gint64 evidence_order; /* see rules/search/terms.h */
    char *name;            /* by listing_name() */
} EntryListing;

EntryListing *entry_listing(const Entry *entry);
void entry_listing_free(EntryListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EntryListing, entry_listing_free)

/* Whether every filter treats the two alike. */
gboolean entry_listings_share_group(const EntryListing *a, const EntryListing *b);

/* The start of a name, folded for sorting. The caller frees. */
char *listing_name(const char *name);

typedef struct {
    gint64 first, last;
} TrustOrders;

/* The values of trust_order that only entries scored below `trust` have. */
TrustOrders trust_orders_below(double trust);
