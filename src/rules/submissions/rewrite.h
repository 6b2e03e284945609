/* When a publisher's changes make a listing one of something else. */
#pragma once

#include "record/entry.h"
#include "record/row.h"

/* Whether, since the last of its `rows` about `topic`, its publisher has given it another name,
 * address, repository or package, or replaced most of its description, in one step or in many.
 * Letter case does not count. `publishers` is a row known to be the publisher's, or NULL. */
gboolean is_rewritten_since(const Entry *entry, const GPtrArray *rows, const char *topic,
                            const Row *publishers);
