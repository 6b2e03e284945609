/* A number beside a SQLite database that every commit by Assay moves, so that a server learns
 * without a system call that nothing has changed. It is odd while a commit is under way, and stays
 * so after a writer's death until the next commit. Only a server makes its file. */
#pragma once

#include <glib.h>

typedef struct CommitCounter CommitCounter;

/* For a server. NULL when the file cannot be made. */
CommitCounter *commit_counter_open(const char *database);
void commit_counter_close(CommitCounter *counter);

/* Whether there may have been a commit since the last call. The first call says yes. */
gboolean commit_counter_has_moved(CommitCounter *counter);

/* For a writer, before and after its commit. The first gives NULL when no server has asked, and the
 * second frees what it gave. */
CommitCounter *commit_counter_begin(const char *database);
void commit_counter_end(CommitCounter *begun, const char *database);
