/* Finding and mending damage to the database's own pages. */
#pragma once

#include "store/store.h"

/* The domain of any error that the database blames on its files. */
#define STORE_DAMAGE (store_damage_quark())
GQuark store_damage_quark(void);

#define DAMAGE_ADVICE "`assay rebuild` repairs whatever the record can"

static inline gboolean error_is_damage(const GError *error)
{
    return error && error->domain == STORE_DAMAGE;
}

/* Reads every table and index. Damage is STORE_DAMAGE. */
MUST_CHECK gboolean store_check_pages(Store *store, GError **error);

/* PostgreSQL takes a page of zeros for an empty one, so its rows just vanish. The record's numbers
 * have no gaps but those of retention, and one is ERROR_UNAVAILABLE. */
MUST_CHECK gboolean store_check_record_numbers(Store *store, GError **error);

/* The names of the derived tables, and of any damaged tables of working state. The caller unrefs.
 */
json_t *store_tables_to_renew(Store *store);

/* In a write transaction: empties those without reading them, and makes every index again. */
MUST_CHECK gboolean store_renew_pages(Store *store, const json_t *tables, GError **error);

/* After that transaction: gives up the damaged pages. */
MUST_CHECK gboolean store_reclaim_pages(Store *store, GError **error);
