#include "collect/reviews/command.h"

#include "collect/mcp/program.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_OUTPUT_BYTES = 1 << 20,
    POLL_MILLISECONDS = 20,
};

/* Reads what is ready into `kept`, which may be NULL, and stops watching at the end. */
static void drain(struct pollfd *watch, GString *kept)
{
    if (!watch->revents)
        return;
    char buffer[16384];
    ssize_t count = read(watch->fd, buffer, sizeof buffer);
    if (count > 0 && kept)
        g_string_append_len(kept, buffer, count);
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR))
        watch->fd = -1;
}

static void feed(struct pollfd *watch, const char **rest)
{
    if (!watch->revents)
        return;
    ssize_t count = send(watch->fd, *rest, strlen(*rest), MSG_NOSIGNAL | MSG_DONTWAIT);
    *rest += MAX(count, 0);
    if (!**rest || (count < 0 && errno != EAGAIN && errno != EINTR)) {
        shutdown(watch->fd, SHUT_WR);
        watch->fd = -1;
    }
}

/* Leaves the process to be reaped by program_stop(). */
static gboolean has_ended(const Program *program, siginfo_t *ending)
{
    *ending = (siginfo_t){0};
    return waitid(P_PID, (id_t)program->pid, ending, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           ending->si_pid != 0;
}

static gboolean converse(const Program *program, const char *input, GString *output,
                         double timeout_seconds, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + (gint64)(timeout_seconds * G_USEC_PER_SEC);
    struct pollfd watches[] = {
        {program->input, POLLOUT}, {program->output, POLLIN}, {program->log, POLLIN}};
    siginfo_t ending;
    for (gboolean is_over = FALSE; !is_over;) {
        if (g_get_monotonic_time() > deadline)
            return fail(error, ERROR_UNAVAILABLE, "the command took over %g s", timeout_seconds);
        if (output->len > MAX_OUTPUT_BYTES)
            return fail(error, ERROR_UNAVAILABLE, "the command printed too much");
        gboolean ended = has_ended(program, &ending);
        int wait = ended ? 0 : watches[1].fd < 0 ? 1 : POLL_MILLISECONDS;
        if (poll(watches, G_N_ELEMENTS(watches), wait) < 0)
            continue;
        is_over = ended && !watches[1].revents;
        feed(&watches[0], &input);
        drain(&watches[1], output);
        drain(&watches[2], NULL);
    }
    return (ending.si_code == CLD_EXITED && ending.si_status == 0) ||
           fail(error, ERROR_UNAVAILABLE, "the command ended with %s %d",
                ending.si_code == CLD_EXITED ? "status" : "signal", ending.si_status);
}

char *command_ask(const char *const *command, const char *const *environment, const char *input,
                  double timeout_seconds, GError **error)
{
    g_autoptr(GError) problem = NULL;
    Program *program = program_start(command, environment, &problem);
    if (!program)
        return fail_null(error, ERROR_CONFLICT, "%s", problem->message);
    g_autoptr(GString) output = g_string_new(NULL);
    gboolean answered = converse(program, input, output, timeout_seconds, error);
    program_stop(program);
    return answered ? g_utf8_make_valid(output->str, (gssize)output->len) : NULL;
}
