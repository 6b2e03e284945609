/* Threads that serve their clients in turn, so that one client's many requests delay another's by
 * one at most. Threads may share it. */
#pragma once

#include "base/address.h"

typedef struct {
    const char *name;
    guint threads; /* started as they are needed */
    guint most_waiting_for_client;
    guint most_waiting;
    int niceness;
} WorkPlan;

typedef struct WorkPool WorkPool;

/* `is_abandoned` says that the pool is closing, or that the item has waited for over a minute. */
typedef void (*WorkFunction)(gpointer item, gboolean is_abandoned, gpointer data);

WorkPool *work_pool_new(const WorkPlan *plan, WorkFunction work, gpointer data);

/* FALSE when too many wait already, or the pool is closed. */
MUST_CHECK gboolean work_pool_push(WorkPool *pool, Address client, gpointer item);

/* Takes no more, and waits for the threads to end. */
void work_pool_close(WorkPool *pool);
void work_pool_free(WorkPool *pool);
