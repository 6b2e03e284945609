/* A connection to PostgreSQL that never waits on a server which has stopped answering. A statement
 * may rightly take long, so while one is silent the server is asked for a new connection; if that
 * gets no answer either, the link counts as lost. */
#pragma once

#include "base/error.h"

#include <libpq_on_demand.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

typedef struct {
    PGconn *server;
    char *url;
    gboolean fell_silent;
    gint64 busy_since_ms;   /* when its transaction began; 0 outside one */
    gint64 reconnect_at_ms; /* both by the steady clock */
} PostgresLink;

/* The link must be closed even if this fails. */
MUST_CHECK gboolean link_open(PostgresLink *link, const char *url, GError **error);
void link_close(PostgresLink *link);

/* Whether it is now another session. */
gboolean link_reconnect_if_lost(PostgresLink *link);

/* The more work a transaction holds, the longer its server is given to answer. */
void link_note_transaction(PostgresLink *link, gboolean is_open);

/* As PQgetResult(). The caller frees. */
PGresult *link_next_result(PostgresLink *link);

/* After a PQsend function that returned `was_sent`: its last result, or NULL. The caller frees. */
PGresult *link_finish(PostgresLink *link, gboolean was_sent);

/* Whether the statement succeeded. NULL stands for one that could not be sent. */
MUST_CHECK gboolean link_check(const PostgresLink *link, const PGresult *result, GError **error);
