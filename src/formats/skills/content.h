/* What a file of a skill holds, judged by its first bytes more than by its name. */
#pragma once

#include "formats/skills/skill.h"

#define CONTENT_HEAD_BYTES 1024

ContentKind content_kind(const char *name, const char *bytes, size_t length);
gboolean content_has_archive_name(const char *name);

/* Markdown or plain text, as against a script or data. */
gboolean content_is_prose(const char *name, const char *text, size_t length);

/* Both may return `bytes` itself with a new reference. The caller unrefs. */
GBytes *content_without_crlf(GBytes *bytes);

/* Valid UTF-8 without a byte order mark or a NUL. `encoding`, which may be NULL, is for a file that
 * is not Unicode. Bytes that cannot be decoded set `flaw`, and the rest of the text is still given.
 * The caller unrefs. */
GBytes *content_as_utf8(GBytes *bytes, const char *encoding, GError **flaw);
