/* An operator's confirmation and verdict end when the publisher makes the listing one of something
 * else. */
#pragma once

#include "app/app.h"
#include "record/entry.h"
#include "record/row.h"

/* Appends a row of claims that the entry's publisher made, and whatever ends by it. Needs a write
 * transaction. */
MUST_CHECK gboolean rewrite_take_claims(App *app, Entry *entry, Row *row, GError **error);

/* Once after an upgrade, ends what should have ended under an earlier version. It only appends. */
MUST_CHECK gboolean rewrites_catch_up(App *app, GError **error);
