#include "sandbox/process.h"

#include "sandbox/frame.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define START_TIMEOUT_SECONDS 60

/* The link still leads to this very version after an upgrade has replaced the file. */
static const char *own_program(void)
{
    const char *link = "/proc/self/exe";
    return access(link, X_OK) == 0 ? link : GSIZE_TO_POINTER(getauxval(AT_EXECFN));
}

static int spawn(pid_t *pid, char *const *arguments, int socket)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, socket, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);

    /* A stop is often sent to a whole group, and must not pass for a parser's crash. */
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGHUP);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &stops);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    const char *libraries = g_getenv("LD_LIBRARY_PATH");
    g_autofree char *variable = libraries ? g_strconcat("LD_LIBRARY_PATH=", libraries, NULL) : NULL;
    int cause = posix_spawn(pid, own_program(), &actions, &attributes, arguments,
                            (char *[]){variable, NULL});
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static gboolean await_greeting(ChildProcess *child, GError **error)
{
    struct timeval patience = {.tv_sec = START_TIMEOUT_SECONDS};
    setsockopt(child->socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    struct {
        FrameHeader header;
        char cause[MAX_GREETING_BYTES + 1];
    } greeting = {0};
    ssize_t count = TEMP_FAILURE_RETRY(
        recv(child->socket, &greeting, sizeof(FrameHeader) + MAX_GREETING_BYTES, 0));
    if (count == sizeof(FrameHeader) && greeting.header.length == 0)
        return TRUE;
    ShortText end = wait_status_text(child_process_end(child));
    return *greeting.cause ? fail(error, ERROR_UNAVAILABLE, "%s", greeting.cause)
                           : fail(error, ERROR_UNAVAILABLE, "it ended with %s", end.text);
}

gboolean child_process_start(ChildProcess *child, char *const *arguments, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, ERROR_UNAVAILABLE, "%s", g_strerror(errno));
    pid_t pid;
    int cause = spawn(&pid, arguments, ends[1]);
    close(ends[1]);
    if (cause != 0) {
        close(ends[0]);
        return fail(error, ERROR_UNAVAILABLE, "%s", g_strerror(cause));
    }
    *child = (ChildProcess){pid, ends[0]};
    return await_greeting(child, error);
}

int child_process_end(ChildProcess *child)
{
    if (child->pid == 0)
        return 0;
    int status = 0;
    kill(child->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0));
    close(child->socket);
    *child = (ChildProcess){0};
    return status;
}

ShortText wait_status_text(int status)
{
    ShortText end;
    if (WIFSIGNALED(status))
        g_snprintf(end.text, sizeof end.text, "signal %d", WTERMSIG(status));
    else
        g_snprintf(end.text, sizeof end.text, "status %d", WEXITSTATUS(status));
    return end;
}
