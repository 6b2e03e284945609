/* Counting the use of skills. Counts wait in the store until a publication puts them in the record,
 * so a visit costs no row. */
#pragma once

#include "app/app.h"
#include "rules/skills/usage.h"

/* Counts the action unless this visitor has already done it today, or has done too much. */
MUST_CHECK gboolean usage_count(App *app, const char *id, const UsageAction *action,
                                const char *address, gboolean *counted, GError **error);

/* Moves the waiting counts into the record. Needs a write transaction. */
MUST_CHECK gboolean usage_record(App *app, GError **error);
