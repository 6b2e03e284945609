/* What the guard keeps of each server, in the data folder: lists of tools and the registry's last
 * answer, but no command line, argument or result. */
#pragma once

#include "app/guard/approval.h"

typedef enum {
    MEMORY_FIRST,  /* the list that stands as approved when nothing else gives one */
    MEMORY_SEEN,   /* what was last offered, when something of it was withheld */
    MEMORY_ANSWER, /* the registry's */
} MemoryPart;

/* A server's id: a short digest of its command, and of the folder if the command names files in
 * it. */
ShortText guard_server_id(const char *const *command);

/* The caller frees. */
char *guard_memory_path(const App *app, const char *id, MemoryPart part);

MUST_CHECK gboolean guard_memory_prepare(const App *app, GError **error);

/* `*document` is NULL when there is none. The caller unrefs. */
MUST_CHECK gboolean guard_memory_read(const App *app, const char *id, MemoryPart part,
                                      json_t **document, GError **error);

/* NULL removes it. */
MUST_CHECK gboolean guard_memory_write(const App *app, const char *id, MemoryPart part,
                                       const json_t *document, GError **error);

/* The ids that have such a part, sorted. The caller frees. */
GStrv guard_memory_ids(const App *app, MemoryPart part);
