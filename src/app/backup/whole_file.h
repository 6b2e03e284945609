/* A file that only its owner can read, and that gets its name once it is whole and on the disk. */
#pragma once

#include "base/file.h"

typedef struct WholeFile WholeFile;

MUST_CHECK WholeFile *whole_file_begin(const char *path, GError **error);
MUST_CHECK gboolean whole_file_write(WholeFile *file, const void *bytes, size_t length,
                                     GError **error);
/* Replaces whatever has the name. */
MUST_CHECK gboolean whole_file_finish(WholeFile *file, GError **error);

/* Leaves nothing behind of a file that was not finished. */
void whole_file_free(WholeFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WholeFile, whole_file_free)

/* How the name of such a file ends meanwhile. A process that is killed leaves it behind. */
#define UNFINISHED_ENDING ".unfinished"
