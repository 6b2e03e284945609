/* The format of a database is the set of migrations that it has had. */
#pragma once

#include "store/store.h"

/* The names of this version's migrations, for either database, in order. The caller unrefs. */
json_t *migration_names(void);

/* Refuses a list of migrations that this version lacks one of. `what` names their owner. */
MUST_CHECK gboolean migrations_check_known(const json_t *names, const char *what, GError **error);

/* As store_open(), but it neither reads nor changes the database. */
MUST_CHECK Store *store_connect(const char *location, GError **error);

/* An empty, temporary SQLite database that has had only these migrations. The caller closes. */
MUST_CHECK Store *store_open_in_format(const json_t *names, GError **error);

/* TRUE, with the error, only if it can be read and has a migration that this version lacks. */
MUST_CHECK gboolean store_is_newer(Store *store, GError **error);

/* Applies the migrations that are due. */
MUST_CHECK gboolean store_migrate(Store *store, GError **error);
