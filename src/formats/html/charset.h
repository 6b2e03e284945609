/* A page's bytes as UTF-8. */
#pragma once

#include <glib.h>

/* The charset is that of the byte order mark, else of `content_type` (which may be NULL), else the
 * one that the page declares, else UTF-8 or Windows-1252 by its looks. Bytes that mean nothing in
 * it are replaced. The result may borrow from `bytes`, and does not end in a NUL. The caller
 * unrefs. */
GBytes *charset_decode(const char *bytes, size_t length, const char *content_type);

gboolean charset_has_utf16_mark(const char *bytes, size_t length);

/* HTML reads the numbers 128 to 159 as Windows-1252 does. */
gunichar charset_windows_1252(guchar byte);
