#include "app/guard/session.h"

#include "app/guard/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READ_BYTES = 256 * 1024,
    /* A side is not read while this much waits for the other, so a slow reader slows the writer. */
    BACKLOG_BYTES = 256 * 1024,
    KILLED_STATUS = 128,
    QUICK_MICROSECONDS = 600,
};

typedef struct {
    int descriptor; /* -1 once it is closed */
    GString *bytes;
    size_t sent;
} Output;

typedef struct {
    Relay *relay;
    GPid server; /* 0 once it has ended */
    int status;
    int from_client, from_server, signals; /* each -1 once it is closed */
    Output to_client, to_server;
    gboolean awaits_server; /* the client spoke last */
    gboolean was_quick[2];  /* the last wait, by `awaits_server` */
} Session;

typedef enum {
    WATCH_SERVER,
    WATCH_CLIENT,
    WATCH_TO_SERVER,
    WATCH_TO_CLIENT,
    WATCH_SIGNALS,
    WATCH_RECHECKS,
    WATCH_COUNT,
} Watch;

static size_t backlog(const Output *output)
{
    return output->bytes->len - output->sent;
}

static void close_once(int *descriptor)
{
    if (*descriptor > STDERR_FILENO)
        close(*descriptor);
    *descriptor = -1;
}

static void flush(Output *output)
{
    if (backlog(output) == 0)
        return;
    if (output->descriptor >= 0) {
        ssize_t count =
            write(output->descriptor, output->bytes->str + output->sent, backlog(output));
        if (count >= 0)
            output->sent += (size_t)count;
        else if (errno != EAGAIN && errno != EINTR)
            close_once(&output->descriptor);
    }
    if (output->descriptor < 0)
        output->sent = output->bytes->len;
    if (output->sent >= backlog(output)) {
        g_string_erase(output->bytes, 0, (gssize)output->sent);
        output->sent = 0;
    }
}

static void read_side(Session *session, int *descriptor, void (*take)(Relay *, char *, size_t))
{
    char bytes[READ_BYTES];
    ssize_t count = read(*descriptor, bytes, sizeof bytes);
    /* What a server started may keep the pipe open after the server itself has ended. */
    if (count < 0 && (errno == EINTR || (errno == EAGAIN && session->server)))
        return;
    take(session->relay, bytes, (size_t)MAX(count, 0));
    if (count <= 0)
        close_once(descriptor);
}

static void take_signal(Session *session)
{
    struct signalfd_siginfo signal;
    int status;
    if (read(session->signals, &signal, sizeof signal) != sizeof signal || !session->server)
        return;
    if (signal.ssi_signo != SIGCHLD) {
        kill(session->server, (int)signal.ssi_signo);
    } else if (waitpid(session->server, &status, WNOHANG) == session->server) {
        session->server = 0;
        session->status =
            WIFEXITED(status) ? WEXITSTATUS(status) : KILLED_STATUS + WTERMSIG(status);
        close_once(&session->from_client);
    }
}

static struct pollfd reading(int descriptor, const Output *destination)
{
    return (struct pollfd){backlog(destination) < BACKLOG_BYTES ? descriptor : -1, POLLIN};
}

static struct pollfd writing(const Output *output)
{
    return (struct pollfd){backlog(output) > 0 ? output->descriptor : -1, POLLOUT};
}

/* Waking a sleeping processor costs more than all the rest of a quick call. So a side that was
 * quick last time is awaited briefly without sleep. One that thinks or idles costs nothing more. */
static gboolean await_events(Session *session, struct pollfd *watches, int wait_ms)
{
    gboolean *was_quick = &session->was_quick[session->awaits_server];
    gint64 soon = g_get_monotonic_time() + QUICK_MICROSECONDS;
    int ready = *was_quick ? poll(watches, WATCH_COUNT, 0) : 0;
    while (*was_quick && wait_ms != 0 && ready == 0 && g_get_monotonic_time() < soon) {
        sched_yield();
        ready = poll(watches, WATCH_TO_CLIENT + 1, 0);
    }
    if (ready == 0)
        ready = poll(watches, WATCH_COUNT, wait_ms);
    *was_quick = g_get_monotonic_time() < soon;
    session->awaits_server = watches[WATCH_CLIENT].revents != 0;
    return ready >= 0;
}

static void take_turn(Session *session, Rechecks *rechecks)
{
    int wait_ms = relay_check_waiting(session->relay);
    gboolean client_has_left = session->from_client < 0 || session->to_client.descriptor < 0;
    if (client_has_left && wait_ms < 0 && backlog(&session->to_server) == 0)
        close_once(&session->to_server.descriptor);

    struct pollfd watches[WATCH_COUNT] = {
        [WATCH_SERVER] = reading(session->from_server, &session->to_client),
        [WATCH_CLIENT] = reading(session->from_client, &session->to_server),
        [WATCH_TO_SERVER] = writing(&session->to_server),
        [WATCH_TO_CLIENT] = writing(&session->to_client),
        [WATCH_SIGNALS] = {session->signals, POLLIN},
        [WATCH_RECHECKS] = {rechecks_descriptor(rechecks), POLLIN},
    };
    gboolean is_draining = !session->server && watches[WATCH_SERVER].fd >= 0;
    if (!await_events(session, watches, is_draining ? 0 : wait_ms))
        return;
    Approval *renewed = watches[WATCH_RECHECKS].revents ? rechecks_advance(rechecks) : NULL;
    if (renewed)
        relay_renew(session->relay, renewed);
    if (watches[WATCH_SERVER].revents || is_draining)
        read_side(session, &session->from_server, relay_from_server);
    if (watches[WATCH_CLIENT].revents)
        read_side(session, &session->from_client, relay_from_client);
    flush(&session->to_server);
    flush(&session->to_client);
    if (watches[WATCH_SIGNALS].revents)
        take_signal(session);
}

static void prepare_server(G_GNUC_UNUSED gpointer data)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    /* A client that kills the guard means to kill the server. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static gboolean start_server(Session *session, const char *const *command, GError **error)
{
    sigset_t relayed;
    sigemptyset(&relayed);
    const int signals[] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaddset(&relayed, signals[i]);
    signal(SIGCHLD, SIG_DFL);
    pthread_sigmask(SIG_BLOCK, &relayed, NULL);
    if ((session->signals = signalfd(-1, &relayed, SFD_CLOEXEC)) < 0)
        return fail(error, ERROR_UNAVAILABLE, "cannot watch for signals: %s", g_strerror(errno));

    g_autoptr(GError) cause = NULL;
    if (!g_spawn_async_with_pipes(NULL, (char **)command, NULL,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, prepare_server,
                                  NULL, &session->server, &session->to_server.descriptor,
                                  &session->from_server, NULL, &cause))
        return fail(error, ERROR_INPUT, "cannot start the server: %s", cause->message);
    /* A message that fits its pipe wakes its reader once. Where this is refused, it only takes
     * longer. */
    const int pipes[] = {STDIN_FILENO, STDOUT_FILENO, session->to_server.descriptor,
                         session->from_server};
    for (size_t i = 0; i < G_N_ELEMENTS(pipes); i++)
        fcntl(pipes[i], F_SETPIPE_SZ, READ_BYTES);
    return g_unix_set_fd_nonblocking(session->to_server.descriptor, TRUE, error) &&
           g_unix_set_fd_nonblocking(session->from_server, TRUE, error);
}

gboolean guard_session_run(const App *app, Screen *screen, const char *const *command,
                           Rechecks *rechecks, int *status, GError **error)
{
    g_autoptr(GString) to_client = g_string_new(NULL);
    g_autoptr(GString) to_server = g_string_new(NULL);
    g_autoptr(Relay) relay = relay_new(app, screen, to_client, to_server);
    Session session = {relay, .from_client = STDIN_FILENO, .to_client = {STDOUT_FILENO, to_client},
                       .to_server = {-1, to_server}};
    if (!start_server(&session, command, error))
        return FALSE;

    /* A terminal's flags are shared with the shell. */
    int flags = fcntl(STDOUT_FILENO, F_GETFL);
    if (!isatty(STDOUT_FILENO))
        fcntl(STDOUT_FILENO, F_SETFL, flags | O_NONBLOCK);
    while (session.server || session.from_server >= 0 || backlog(&session.to_client) > 0)
        take_turn(&session, rechecks);
    fcntl(STDOUT_FILENO, F_SETFL, flags);
    close_once(&session.to_server.descriptor);
    close_once(&session.signals);
    *status = session.status;
    return TRUE;
}
