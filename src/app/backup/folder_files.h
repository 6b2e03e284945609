/* The files of a data folder other than its database: settings, keys, drafts and the policy. */
#pragma once

#include "app/app.h"
#include "app/backup/whole_file.h"

/* Their names within the folder, sorted, without backups. It gives notice of whatever else the
 * registry depends on and would go without. The caller unrefs. */
MUST_CHECK json_t *folder_files_list(const App *app, GError **error);

typedef gboolean (*BlockVisitor)(GBytes *block, gpointer data, GError **error);

MUST_CHECK gboolean folder_file_each_block(const App *app, const char *name, BlockVisitor visit,
                                           gpointer data, GError **error);

/* A file on its way into a data folder. */
typedef struct IncomingFile IncomingFile;

/* A name that leads out of the folder, or to its database, is ERROR_INPUT. */
MUST_CHECK IncomingFile *incoming_file_begin(const App *app, const char *name, GError **error);
/* A BlockVisitor, whose data is the file. */
MUST_CHECK gboolean incoming_file_add(GBytes *block, gpointer data, GError **error);
/* A different file of that name is kept beside it, with a notice. */
MUST_CHECK gboolean incoming_file_finish(IncomingFile *file, GError **error);
void incoming_file_free(IncomingFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IncomingFile, incoming_file_free)
