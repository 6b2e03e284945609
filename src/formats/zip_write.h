/* Zip archives made in memory. The same files in the same order always give the same bytes. */
#pragma once

#include "base/error.h"

typedef struct ZipWriter ZipWriter;

ZipWriter *zip_writer_new(void);
void zip_writer_free(ZipWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ZipWriter, zip_writer_free)

/* `path` is relative, in UTF-8. One that could lead outside the folder is ERROR_INPUT. */
MUST_CHECK gboolean zip_writer_add(ZipWriter *writer, const char *path, const void *bytes,
                                   size_t length, gboolean is_executable, GError **error);

/* Ends the archive; nothing can be added afterwards. The caller unrefs. */
MUST_CHECK GBytes *zip_writer_finish(ZipWriter *writer, GError **error);
