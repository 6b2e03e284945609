/* What the gate found. Each item is one thing, however many places declare it. */
#pragma once

#include "rules/gate/kind.h"
#include "rules/gate/pin_difference.h"

/* As against the lock before any approval. Of an item's places, the last in this order prevails. */
typedef enum {
    PIN_SCANNED, /* there is nothing to pin, or git ignores it */
    PIN_UNCHANGED,
    PIN_UNCHECKED,
    PIN_NEW,
    PIN_CHANGED,
} PinState;

const char *pin_state_name(PinState state);

typedef struct {
    char *key, *file; /* `file` is NULL for a registry */
    guint line;
    PinState state;
} Place;

typedef struct {
    ItemKind kind;
    char *name;
    GArray *places; /* of Place; never empty */
    char *id, *purl, *url, *digest;
    GPtrArray *targets;      /* the texts that a registry was asked about */
    gboolean has_own_target; /* the first of them is the thing itself */
    PinState state;
    GArray *reasons;     /* of Reason */
    GPtrArray *changes;  /* of Change */
    GPtrArray *findings; /* of Finding. A skill's files are named as in its pin */

    gboolean is_approved;       /* by this run */
    gboolean needs_acceptance;  /* a plain approval would not pin it */
    gboolean can_be_left_out;   /* a file that could not be read */
    gboolean runs_unseen;       /* a package, or a program outside the project */
    gboolean is_newly_seen;     /* it fails only for what the lock's format had no place for */
    gboolean can_be_made_exact; /* by writing a version into its file */
    gboolean lacks_advisories;
    gboolean has_dependencies; /* of a release that was read, as they are not */
    TierRisk release_tier;
} Item;

/* With one place. The caller frees. */
Item *item_new(ItemKind kind, const char *name, const Place *place);
void item_free(Item *item);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Item, item_free)

/* Makes `other` another place of `item`, and frees it. */
void item_merge(Item *item, Item *other);

static inline const Place *item_place(const Item *item)
{
    return &g_array_index(item->places, Place, 0);
}

typedef struct {
    const char *facts;  /* the name of their source */
    GPtrArray *items;   /* of Item */
    GPtrArray *removed; /* the keys of the pins that are no longer used */
    guint left_out;     /* how many patterns of paths */
} Report;

Report *report_new(const char *facts);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

PolicyVerdict report_verdict(const Report *report);
