/* Tells whether anyone has committed to a SQLite database, at the cost of a read from memory. */
#pragma once

#include "base/error.h"

typedef struct CommitMark CommitMark;

/* The database must exist, with a write-ahead log. */
MUST_CHECK CommitMark *commit_mark_open(const char *path, GError **error);
void commit_mark_close(CommitMark *mark);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CommitMark, commit_mark_close)

/* Whether there may have been a commit since the last call. The first call says yes. */
gboolean commit_mark_has_moved(CommitMark *mark);
