/* Keeps one server from being flooded, however many listings, names or redirects lead to it. */
#pragma once

#include "base/address.h"

#include <event2/event.h>

typedef struct Pacer Pacer;

/* The caller's place at a server. It must stay where it is until pacer_leave. */
typedef struct {
    void (*on_turn)(gpointer data);
    gpointer data;
    struct Lane *lane; /* NULL once it has left, or has stopped counting */
    GQueue *queue;
    GList link;
    gint64 began;
} Turn;

Pacer *pacer_new(struct event_base *loop, double requests_a_second, guint connections);

/* Every turn must have left. */
void pacer_free(Pacer *pacer);

/* TRUE to go ahead now. Otherwise `on_turn` is called later, from the loop. */
gboolean pacer_enter(Pacer *pacer, const Address *address, int port, Turn *turn);

/* Harmless if the turn never entered. */
void pacer_leave(Turn *turn);
