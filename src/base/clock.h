/* The wall clock, apart from instant.h so that the rules can be shown not to read it. */
#pragma once

#include "base/instant.h"

Instant clock_now(void);
