/* How much of a registry's history a backup holds, so that none is lost by replacing it. */
#pragma once

#include "app/app.h"

/* For a backup's header: {rows, publications, digest}. The caller unrefs. */
MUST_CHECK json_t *backup_history(App *app, GError **error);

/* ERROR_CONFLICT if the file is a sound backup with history that the registry lacks. */
MUST_CHECK gboolean backup_check_replaceable(App *app, const char *path, GError **error);
