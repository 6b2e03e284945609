/* Names to addresses, on the event loop. libcurl's own resolver takes a thread for each name, and
 * blocks the loop until that thread ends when a transfer is given up. */
#pragma once

#include "base/address.h"
#include "net/response.h"
#include "settings/settings.h"

#include <event2/event.h>

typedef struct Resolver Resolver;

/* `addresses` is a borrowed array of Address, which is not empty when `failure` is NET_OK. */
typedef void (*ResolvedFunc)(NetFailure failure, const GArray *addresses, gpointer data);

/* The caller's record of a look-up, which must stay in place until it is answered or cancelled. */
typedef struct {
    ResolvedFunc on_resolved;
    gpointer data;
    GQueue *queue; /* NULL unless it is waiting */
    GList link;
} Lookup;

Resolver *resolver_new(struct event_base *loop, const Settings *settings, gboolean offline);
void resolver_free(Resolver *resolver);

/* Calls back before returning if no query is needed. */
void resolver_find(Resolver *resolver, const char *name, Lookup *lookup);

/* Harmless if the look-up is not waiting. */
void lookup_cancel(Lookup *lookup);
