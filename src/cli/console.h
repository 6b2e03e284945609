/* Standard error: notices, errors, and a progress bar when it is a terminal. */
#pragma once

#include "app/app.h"

typedef struct {
    GMutex lock; /* services report from their own threads */
    gboolean is_terminal;
    gint64 next_draw; /* monotonic; 0 between tasks */
    gboolean bar_is_drawn;
} Console;

void console_init(Console *console);
void console_clear(Console *console);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Console, console_clear)

void console_say(Console *console, const char *message);
Reporter console_reporter(Console *console);
