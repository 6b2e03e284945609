/* The steps that backup, restore and copy share. */
#pragma once

#include "app/app.h"
#include "store/backup/loader.h"

/* The tables of this version, as tables_of_format() gives them. The caller unrefs. */
MUST_CHECK json_t *present_tables(GError **error);

/* What backup.h's functions give, of the registry as `app` sees it. The caller unrefs. */
MUST_CHECK json_t *transfer_summary(App *app, json_t *files, GError **error);

/* Puts rows, and any files, into `app`. */
typedef gboolean (*Filling)(App *app, Loader *loader, gpointer data, GError **error);

/* Fills an unused registry and readies it for work, in one transaction. Its folder must have no
 * signing key but `key_id`, the one that is coming, unless that is NULL. */
MUST_CHECK gboolean transfer_into(App *app, const char *key_id, Filling fill, gpointer data,
                                  GError **error);

/* A Filling, whose data is the Store to take every table from. */
MUST_CHECK gboolean fill_from_store(App *app, Loader *loader, gpointer data, GError **error);
