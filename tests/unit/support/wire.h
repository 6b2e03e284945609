/* A loopback server that answers each path with given bytes, for tests of the outbound client. */
#pragma once

#include "net/client.h"

typedef struct Wire Wire;

/* Listens on a free port of 127.0.0.1. A path with no reply is never answered. */
Wire *wire_new(void);
void wire_free(Wire *wire);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wire, wire_free)

/* The connection is closed after a reply that holds "Connection: close", and kept otherwise. */
void wire_reply(Wire *wire, const char *path, const char *format, ...) G_GNUC_PRINTF(3, 4);
void wire_text(Wire *wire, const char *path, const char *body);
void wire_redirect(Wire *wire, const char *path, int status, const char *location);

/* Texts live as long as the server. */
const char *wire_url(Wire *wire, const char *host, const char *path);
const char *wire_request(Wire *wire, guint index); /* head and body; NULL past the last */
guint wire_connections(Wire *wire);

/* Runs the loop until every transfer and timer is done. */
void run_until_idle(NetClient *client);
