/* The newest publication, noted in the data folder. A chain that has lost its newest links is still
 * a sound chain, so only something outside the database shows the loss. */
#pragma once

#include "app/app.h"

/* After a publication has been committed. A note that the database does not bear out is kept. */
void witness_note_latest(App *app);

/* After a restore, which goes back on purpose. It says so if publications were lost. */
void witness_start_again(App *app);

/* ERROR_CONFLICT if the database lacks the publication that was noted. */
MUST_CHECK gboolean witness_check(App *app, GError **error);
