/* Files, with a ceiling on what is read. */
#pragma once

#include "base/error.h"

#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* The whole file, followed by a NUL that is not counted. A file that is missing, unreadable or
 * larger than `max_bytes` is ERROR_INPUT. The caller unrefs. */
MUST_CHECK GBytes *file_read(const char *path, size_t max_bytes, GError **error);
MUST_CHECK GBytes *file_read_rest(FILE *file, const char *path, size_t max_bytes, GError **error);

/* Replaces the file whole or not at all. `length` may be -1. */
MUST_CHECK gboolean file_replace(const char *path, const void *bytes, gssize length, int mode,
                                 GError **error);

/* A nameless file in the temporary folder, which is gone once closed. The caller closes. */
MUST_CHECK FILE *file_scratch(GError **error);

/* Removes a temporary folder with all that is in it, following no link. */
void folder_remove(const char *path);
