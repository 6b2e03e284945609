#include "base/wait.h"

gint64 clock_now_ms(void)
{
    return g_get_real_time() / 1000;
}

gint64 clock_steady_ms(void)
{
    return g_get_monotonic_time() / 1000 + 1;
}

gboolean wait_unless_stopped(gint64 milliseconds, GCancellable *stop)
{
    GPollFD stopped = {0};
    gboolean can_stop = g_cancellable_make_pollfd(stop, &stopped);
    gint64 end_us = g_get_monotonic_time() + milliseconds * 1000;
    for (gint64 left = milliseconds; left > 0 && !g_cancellable_is_cancelled(stop);
         left = (end_us - g_get_monotonic_time() + 999) / 1000)
        g_poll(&stopped, can_stop ? 1 : 0, (gint)MIN(left, G_MAXINT));
    if (can_stop)
        g_cancellable_release_fd(stop);
    return !g_cancellable_is_cancelled(stop);
}
