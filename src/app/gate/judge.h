/* The verdict on one use. */
#pragma once

#include "app/gate/gate.h"

/* `pinned` is from the lock, or NULL. `accepts` says that the request names it to be accepted. The
 * caller frees. */
Item *judge_use(const Gate *gate, Use *use, const Pin *pinned, gboolean accepts);
