/* A thread that shares work with its maker, who can do all of it if the system refuses one. */
#pragma once

#include <glib.h>

typedef GThread SideThread;

/* NULL when it is refused. */
static inline SideThread *side_thread_start(GThreadFunc work, void *data)
{
    return g_thread_try_new("side", work, data, NULL);
}

/* Waits for it, and frees it. NULL is allowed. */
static inline void side_thread_join(SideThread *thread)
{
    if (thread)
        g_thread_join(thread);
}
