/* The hooks of one event are keyed by number, which must not depend on their order. */
#pragma once

#include "app/gate/use.h"

/* Gives each hook among `uses` the key under which `pinned` has its configuration, and the others
 * the lowest keys that are left. */
void hooks_take_pinned_keys(const GPtrArray *uses, GTree *pinned);
