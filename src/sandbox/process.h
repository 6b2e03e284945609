/* Starts this program again as a child, with none of this process's memory, environment or
 * descriptors. */
#pragma once

#include "base/instant.h"

#include <sys/types.h>

typedef struct {
    pid_t pid; /* 0 when there is none */
    int socket;
} ChildProcess;

/* Returns once the child is confined. `arguments` are those of sandbox/frame.h. */
MUST_CHECK gboolean child_process_start(ChildProcess *child, char *const *arguments,
                                        GError **error);

/* Kills it if need be, and gives its wait status. */
int child_process_end(ChildProcess *child);

/* "signal 11", "status 1". */
ShortText wait_status_text(int status);
