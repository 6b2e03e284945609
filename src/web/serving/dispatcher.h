/* Finds each request its reply: from the cache at once, or else from a route on a pool of threads,
 * so that the threads that read the sockets never wait for one. */
#pragma once

#include "web/serving/exchange.h"

typedef struct Dispatcher Dispatcher;

/* `app` and `proxies` must outlive it. */
Dispatcher *dispatcher_new(const App *app, const GArray *proxies, guint processors);

/* For a request that has arrived whole. FALSE: its connection is suspended until it has a reply. */
gboolean dispatcher_take(Dispatcher *dispatcher, Exchange *exchange);

/* Finishes what routes have begun, and refuses the rest. */
void dispatcher_close(Dispatcher *dispatcher);
void dispatcher_free(Dispatcher *dispatcher);
