/* Text files, decoded as base/encoding.h says. */
#pragma once

#include "base/file.h"

/* The file's text as a seekable stream of valid UTF-8 without a mark or a NUL. A file in UTF-8
 * takes bounded memory. "-" is standard input. The caller closes. */
MUST_CHECK FILE *text_file_open(const char *path, GError **error);

/* The same, whole. The caller frees. */
MUST_CHECK char *text_file_read(const char *path, size_t max_bytes, GError **error);

/* The same two for a file that the user names, with the value of --encoding or NULL. */
MUST_CHECK FILE *text_file_open_as(const char *path, const char *encoding, GError **error);
MUST_CHECK char *text_file_read_as(const char *path, const char *encoding, size_t max_bytes,
                                   GError **error);
