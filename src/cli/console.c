#include "cli/console.h"

#include "base/text.h"

#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum {
    BAR_WIDTH = 30,
    /* Work that ends before the first draw gets no bar. */
    DRAW_INTERVAL_MICROSECONDS = 100 * 1000,
};

void console_init(Console *console)
{
    *console =
        (Console){.is_terminal = isatty(STDERR_FILENO) && !text_equal(g_getenv("TERM"), "dumb")};
    g_mutex_init(&console->lock);
}

static void erase_bar(Console *console)
{
    if (console->bar_is_drawn)
        fputs(ERASE_LINE, stderr);
    console->bar_is_drawn = FALSE;
}

void console_clear(Console *console)
{
    erase_bar(console);
    g_mutex_clear(&console->lock);
}

void console_say(Console *console, const char *message)
{
    g_autofree char *printable = text_printable(message);
    g_mutex_lock(&console->lock);
    erase_bar(console);
    fprintf(stderr, "assay: %s\n", printable);
    g_mutex_unlock(&console->lock);
}

static void on_notice(const char *message, gpointer console)
{
    console_say(console, message);
}

static void draw_bar(Console *console, const char *task, double share)
{
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < share * BAR_WIDTH ? '#' : '-';
    fprintf(stderr, ERASE_LINE "%s [%s] %3d%%", task, bar, (int)(share * 100));
    console->bar_is_drawn = TRUE;
}

static void on_progress(const char *task, gint64 done, gint64 total, gpointer data)
{
    Console *console = data;
    gint64 now = g_get_monotonic_time();
    g_mutex_lock(&console->lock);
    if (done >= total) {
        erase_bar(console);
        console->next_draw = 0;
    } else if (now >= console->next_draw) {
        if (console->next_draw > 0)
            draw_bar(console, task, (double)done / (double)total);
        console->next_draw = now + DRAW_INTERVAL_MICROSECONDS;
    }
    g_mutex_unlock(&console->lock);
}

Reporter console_reporter(Console *console)
{
    return (Reporter){on_notice, console->is_terminal ? on_progress : NULL, console};
}
