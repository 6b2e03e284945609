/* How far back a registry is kept. That is signed before anything is removed, so that an audit can
 * tell retention from tampering. */
#pragma once

#include "app/app.h"
#include "store/publication_store.h"

/* What the settings ask for now, or else to keep from publication `keep_from` when that is not 0.
 * It never moves back, and has no `rows_digest` yet if it moves the record's start. */
MUST_CHECK gboolean horizon_wanted(App *app, const Horizon *present, gint64 keep_from,
                                   Horizon *wanted, GError **error);

/* Checks the rows that the move puts out of reach, then signs it in a new publication. Rows that
 * were altered are an ERROR_CONFLICT. */
MUST_CHECK gboolean horizon_move(App *app, const Horizon *present, Horizon *wanted, GError **error);

/* Checks the record up to publication `last` against what was signed of it. */
MUST_CHECK gboolean horizon_check_record(Store *store, const Horizon *horizon, gint64 last,
                                         GError **error);
