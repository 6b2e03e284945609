#include "base/clock.h"

Instant clock_now(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}
