/* Asking the registry at the start, and again while the server runs. Each question is put by a
 * child, so that a guard which lives for days holds no client of HTTP, TLS or a database. */
#pragma once

#include "app/guard/asking.h"

typedef struct Rechecks Rechecks;

/* Both arguments must outlive it. The process must have no other thread. The caller frees. */
Rechecks *rechecks_new(App *app, const GuardQuestion *question);
void rechecks_free(Rechecks *rechecks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rechecks, rechecks_free)

/* As guard_ask(). It starts the clock for the later questions. */
MUST_CHECK Approval *rechecks_ask_first(Rechecks *rechecks, GError **error);

/* When it can be read, call rechecks_advance(). It differs from one turn to the next. */
int rechecks_descriptor(const Rechecks *rechecks);

/* A newer approval, which is a refusal if none could be had; or NULL as yet. The caller frees. */
Approval *rechecks_advance(Rechecks *rechecks);
