/* The HTTP server. */
#pragma once

#include "app/app.h"

typedef struct Server Server;

/* Serves on threads of its own, and takes the listening socket. `app` must outlive it. */
MUST_CHECK Server *server_start(const App *app, int listener, GError **error);

/* Lets the requests in hand finish first. */
void server_stop(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_stop)
