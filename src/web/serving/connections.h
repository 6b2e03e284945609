/* Keeps slow and idle connections from using up what other clients need. It ends a connection by
 * shutting its socket down, which libmicrohttpd then closes. Threads may share it. */
#pragma once

#include "base/address.h"
#include "settings/settings.h"

typedef struct Connections Connections;
typedef struct Connection Connection;

typedef enum {
    PHASE_IDLE,
    PHASE_RECEIVING,
    PHASE_WORKING, /* the only one with no deadline */
    PHASE_SENDING,
    PHASE_ENDED,
} Phase;

/* Raises the limit on open files as far as it goes. */
Connections *connections_start(const Settings *settings);
void connections_stop(Connections *connections);

/* server.connections, or fewer when descriptors are short. */
guint connections_limit(const Connections *connections);

/* At a limit, it ends the connection that has waited longest, or else the new one. */
Connection *connections_add(Connections *connections, int socket, Address peer, gboolean is_proxy);
/* Before the socket is closed. */
void connections_remove(Connections *connections, Connection *connection);

/* Starts the phase's deadline, which is longer for more `bytes_to_send`. FALSE once it has ended.
 */
gboolean connection_enter(Connection *connection, Phase phase, size_t bytes_to_send);

/* Counts the memory of a large body or reply, until it is let go. FALSE when its client, or all
 * together, hold too much already. */
MUST_CHECK gboolean connection_hold(Connection *connection, size_t bytes);
void connection_let_go(Connection *connection);
