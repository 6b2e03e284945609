/* A page's bytes as UTF-8. */
#pragma once

#include <glib.h>

/* The charset is that of the byte order mark, else of `content_type` (which may be NULL), else the
 * one that the page declares, else UTF-8. Bytes that mean nothing in it are replaced. The result
 * may borrow from `bytes`, and does not end in a NUL. The caller unrefs. */
GBytes *charset_decode(const char *bytes, size_t length, const char *content_type);

/* What the page's own <meta> or <?xml?> says, or NULL. The caller frees. */
char *charset_declared(const char *bytes, size_t length);
