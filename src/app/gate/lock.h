/* assay.lock: {format, packages, servers, skills}, each section an object from keys to pins. */
#pragma once

#include "app/gate/project.h"

#define LOCK_FORMAT 1

/* With no pins. The caller unrefs this and the next. */
json_t *lock_new(void);
MUST_CHECK json_t *lock_read(const char *path, GError **error);

/* Sorted, one value a line, and with invisible characters as escapes. */
MUST_CHECK gboolean lock_write(const json_t *lock, const char *path, GError **error);

/* Borrowed. */
json_t *lock_section(const json_t *lock, UseKind kind);
