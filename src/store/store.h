/* A connection to SQLite or PostgreSQL, for one thread at a time. SQL is written once for both,
 * with $1, $2 for values. Only files in store/ run it. */
#pragma once

#include "base/json.h"

typedef struct Store Store;

/* `location` is a postgres:// or postgresql:// URL, or the path of a SQLite file (empty for a
 * temporary one). Applies the migrations that are due; a database from a newer version is refused
 * untouched. */
MUST_CHECK Store *store_open(const char *location, GError **error);
/* The same where the database holds a registry. Otherwise `*store` is left alone, and nothing is
 * made or changed. */
MUST_CHECK gboolean store_open_if_used(const char *location, Store **store, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* SQLite folds the log that a crash left into the file even when it only opened it. Call this
 * before a process's first store_open(), so that a newer version's log is left alone too. */
MUST_CHECK gboolean store_refuse_if_newer(const char *location, GError **error);

gboolean store_location_is_url(const char *location);
gboolean store_is_postgres(const Store *store);
/* Whether its last use found no server. */
gboolean store_is_lost(const Store *store);

/* A transaction is rolled back at the end of its scope unless it was committed, and may nest:
 *
 *     g_autoptr(Transaction) transaction = store_begin_write(store, error);
 *     return transaction && ... && transaction_commit(transaction, error);
 *
 * Writers take turns, across processes too, so what one reads stays true until it commits.
 * A reader sees one moment throughout, blocks nobody, and needs no commit. */
typedef struct Transaction Transaction;

MUST_CHECK Transaction *store_begin_write(Store *store, GError **error);
/* For bookkeeping that a power cut may undo: its commit does not wait for the disk. */
MUST_CHECK Transaction *store_begin_light_write(Store *store, GError **error);
MUST_CHECK Transaction *store_begin_read(Store *store, GError **error);
MUST_CHECK gboolean transaction_commit(Transaction *transaction, GError **error);
void transaction_end(Transaction *transaction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transaction, transaction_end)
