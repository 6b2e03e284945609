/* What passes between an MCP client and a guarded server: bytes in, bytes out. */
#pragma once

#include "app/guard/screen.h"

typedef struct Relay Relay;

/* The relay appends to the two outputs, and the caller empties them. All that it is given must
 * outlive it. The caller frees. */
Relay *relay_new(const App *app, Screen *screen, GString *to_client, GString *to_server);
void relay_free(Relay *relay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Relay, relay_free)

/* Bytes in pieces of any size, which these may alter. A length of 0 ends that input. */
void relay_from_client(Relay *relay, char *bytes, size_t length);
void relay_from_server(Relay *relay, char *bytes, size_t length);

/* Takes a newer approval, and tells the client if its tools may have changed. */
void relay_renew(Relay *relay, Approval *approval);

/* Calls wait while the relay asks the server for its tools. This gives the milliseconds that they
 * may still wait, or -1 when there are none; and refuses them once their time is up. */
int relay_check_waiting(Relay *relay);
