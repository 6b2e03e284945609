/* What follows from an observation, beyond the signals: a repository's new name, two entries that
 * turn out to be one, and a submission's link being confirmed or lost. */
#pragma once

#include "app/app.h"

gboolean consequences_are_due(const Entry *entry);

/* Needs a write transaction. */
MUST_CHECK gboolean consequences_record(App *app, const char *id, GError **error);
