/* Taking a whole registry elsewhere. Each reads one moment of it while others go on writing, in
 * bounded memory, and gives {entries, publications, files: [NAME], has_key}. The caller unrefs. */
#pragma once

#include "app/app.h"

/* It replaces an earlier backup but no other file, and adds `bytes` to the result. */
MUST_CHECK json_t *backup_write(App *app, const char *path, GError **error);

/* Into a registry that has no record yet. It opens the store once the file is known to be whole. */
MUST_CHECK json_t *backup_restore(App *app, const char *path, GError **error);

/* To a PostgreSQL URL, or with its files to a data folder. Either must have no record yet. */
MUST_CHECK json_t *registry_copy(App *app, const char *destination, GError **error);
