/* Every commit rewrites the header of the write-ahead log's index, which all connections map:
 * sqlite.org/walformat.html. PRAGMA data_version reads the same, but takes and drops a file lock.
 */
#include "store/commit_mark.h"

#include <sqlite3.h>

enum {
    INDEX_PAGE_BYTES = 32768,
    HEADER_WORDS = 12,
    BUSY_TIMEOUT_MS = 10 * 1000,
};

struct CommitMark {
    sqlite3 *database; /* while it is open, the index stays mapped and nobody deletes it */
    const volatile guint32 *header;
    guint32 seen[HEADER_WORDS];
};

/* Through SQLite, because closing a descriptor of our own would drop this process's locks. */
static const volatile void *map_index(sqlite3 *database)
{
    sqlite3_file *file = NULL;
    volatile void *index = NULL;
    sqlite3_busy_timeout(database, BUSY_TIMEOUT_MS);
    if (sqlite3_exec(database, "PRAGMA schema_version", NULL, NULL, NULL) == SQLITE_OK &&
        sqlite3_file_control(database, "main", SQLITE_FCNTL_FILE_POINTER, &file) == SQLITE_OK &&
        file->pMethods->iVersion >= 2)
        file->pMethods->xShmMap(file, 0, INDEX_PAGE_BYTES, FALSE, &index);
    return index;
}

CommitMark *commit_mark_open(const char *path, GError **error)
{
    g_autoptr(CommitMark) mark = g_new0(CommitMark, 1);
    if (sqlite3_open_v2(path, &mark->database, SQLITE_OPEN_READWRITE, NULL) != SQLITE_OK ||
        !(mark->header = map_index(mark->database)))
        return fail_null(error, ERROR_UNAVAILABLE, "cannot watch the log of the database %s", path);
    return g_steal_pointer(&mark);
}

void commit_mark_close(CommitMark *mark)
{
    if (mark)
        sqlite3_close(mark->database);
    g_free(mark);
}

/* It races with writers by design, as SQLite's own readers do. This copy of the header is the last
 * thing that a commit writes, and a torn reading only differs once more at the next call. */
__attribute__((no_sanitize("thread"))) gboolean commit_mark_has_moved(CommitMark *mark)
{
    gboolean has_moved = FALSE;
    for (int i = 0; i < HEADER_WORDS; i++) {
        guint32 word = mark->header[i];
        has_moved |= word != mark->seen[i];
        mark->seen[i] = word;
    }
    return has_moved;
}
