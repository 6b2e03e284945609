/* Bytes as text. No encoding is ever guessed. */
#pragma once

#include "base/error.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* The text as UTF-8 without a mark. The encoding is that of the byte order mark, else `declared`,
 * else (when that is NULL) UTF-8. Bytes that are not valid in it are ERROR_INPUT, which names their
 * line. The result may hold a NUL, need not end in one, and may share memory with `bytes`. The
 * caller unrefs. */
MUST_CHECK GBytes *encoding_decode(GBytes *bytes, const char *declared, GError **error);

/* The encoding that the bytes' order mark names, or NULL. */
const char *encoding_marked(const char *bytes, size_t length);

gboolean encoding_is_known(const char *name);

/* For a message about a file to which --encoding applies. */
#define ENCODING_ADVICE                                                                            \
    "save it as UTF-8, or name its encoding with --encoding, such as windows-1252 or big5"
