/* Whether the database has fallen silent. Once one request has waited in vain, the others are
 * refused at once, and a thread of its own finds out when the database is back. */
#pragma once

#include "app/app.h"

typedef struct Outage Outage;

Outage *outage_watch_start(const App *app);
void outage_watch_stop(Outage *outage);

/* A use of the database that began at `began_ms`, by the steady clock, found no server. A refusal
 * that comes quickly is no outage, since each request can as well find that out for itself. */
void outage_note_failure(Outage *outage, gint64 began_ms);

gboolean outage_is_on(const Outage *outage);
