/* Short spans of time, and sleeping that a stop cuts short. */
#pragma once

#include <gio/gio.h>

/* The wall clock in milliseconds, for times that processes share. */
gint64 clock_now_ms(void);

/* For a process's own timers, which setting the wall clock must not stop. Always positive. */
gint64 clock_steady_ms(void);

/* FALSE as soon as `stop`, which may be NULL, is cancelled. */
gboolean wait_unless_stopped(gint64 milliseconds, GCancellable *stop);
