/* Text files as people save them: UTF-8 with or without a byte order mark, UTF-16, UTF-32 or
 * Windows-1252. */
#pragma once

#include "base/file.h"

/* The file's text as a seekable stream of valid UTF-8 without a mark or a NUL, in bounded memory.
 * "-" is standard input. The caller closes. */
MUST_CHECK FILE *text_file_open(const char *path, GError **error);

/* The same, whole. The caller frees. */
MUST_CHECK char *text_file_read(const char *path, size_t max_bytes, GError **error);
