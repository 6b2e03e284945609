/* Threads that read a project's files beside the main one. */
#pragma once

#include "base/processors.h"
#include "base/side_thread.h"

/* Each holds one skill in memory. */
#define MAX_THREADS 8

typedef struct {
    SideThread *threads[MAX_THREADS - 1];
} Helpers;

/* One for each spare processor, and no more than there are `tasks`. */
static inline Helpers helpers_start(GThreadFunc work, void *data, guint tasks)
{
    Helpers helpers = {0};
    for (guint i = 0; i < MIN(MIN(processors_usable(), MAX_THREADS) - 1, tasks); i++)
        helpers.threads[i] = side_thread_start(work, data);
    return helpers;
}

static inline void helpers_join(Helpers *helpers)
{
    for (guint i = 0; i < G_N_ELEMENTS(helpers->threads); i++)
        side_thread_join(g_steal_pointer(&helpers->threads[i]));
}
