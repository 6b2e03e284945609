/* Why an entry's score moved between two publications. */
#pragma once

#include "app/app.h"

/* {id, from: END, to: END, change, inputs: [{dimension, label, from, to, change}], rows}
 *
 * END is {publication, published_at, trust, health, state}, with nulls where the entry was not in
 * it. `inputs` are those whose points differ, the largest move first; `rows` are the entry's
 * history between the two. A `from` of 0 is the publication before `to`. The caller unrefs. */
MUST_CHECK json_t *score_change(App *app, const Entry *entry, gint64 from, gint64 to,
                                GError **error);
