#include "collect/mcp/program.h"

#include "base/file.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    GRACE_MS = 500,
    POLL_MS = 5
};

static GStrv scrubbed_environment(const char *home, const char *const *extra)
{
    const char *path = g_getenv("PATH");
    GStrv environment = g_environ_setenv(NULL, "PATH", path ? path : "/usr/bin:/bin", TRUE);
    environment = g_environ_setenv(environment, "LANG", "C.UTF-8", TRUE);
    environment = g_environ_setenv(environment, "HOME", home, TRUE);
    for (; extra && *extra; extra++) {
        g_auto(GStrv) parts = g_strsplit(*extra, "=", 2);
        if (parts[0] && parts[1])
            environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
    }
    return environment;
}

/* In a session of its own it has no terminal, and its children can be stopped with it. */
static void detach(G_GNUC_UNUSED gpointer data)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static void program_free(Program *program)
{
    const int descriptors[] = {program->input, program->output, program->log};
    for (size_t i = 0; i < G_N_ELEMENTS(descriptors); i++) {
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    }
    if (program->home)
        folder_remove(program->home);
    g_free(program->home);
    g_free(program);
}

static gboolean spawn(Program *program, const char *const *command, const char *const *extra,
                      GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, ERROR_UNAVAILABLE, "cannot make a socket: %s", g_strerror(errno));
    program->input = ends[0];

    g_auto(GStrv) environment = scrubbed_environment(program->home, extra);
    g_autoptr(GError) cause = NULL;
    gboolean started = g_spawn_async_with_pipes_and_fds(
        NULL, command, (const char *const *)environment,
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, detach, NULL,
        ends[1], -1, -1, NULL, NULL, 0, &program->pid, NULL, &program->output, &program->log,
        &cause);
    close(ends[1]);
    if (started)
        return TRUE;
    return fail(error, ERROR_INPUT, "cannot start %s: %s", command[0],
                cause->code == G_SPAWN_ERROR_NOENT ? "no such program" : cause->message);
}

Program *program_start(const char *const *command, const char *const *environment, GError **error)
{
    Program *program = g_new(Program, 1);
    *program = (Program){.input = -1, .output = -1, .log = -1};
    program->home = g_dir_make_tmp("assay-home-XXXXXX", error);
    if (program->home && spawn(program, command, environment, error))
        return program;
    program_free(program);
    return NULL;
}

/* Leaves it unreaped, so that the id of its group cannot pass to another process. */
static gboolean wait_for_end(const Program *program, siginfo_t *end)
{
    for (int waited = 0; waited < GRACE_MS; waited += POLL_MS) {
        end->si_pid = 0;
        if (waitid(P_PID, (id_t)program->pid, end, WEXITED | WNOHANG | WNOWAIT) == 0 && end->si_pid)
            return TRUE;
        g_usleep(POLL_MS * G_TIME_SPAN_MILLISECOND);
    }
    return FALSE;
}

char *program_ending(const Program *program)
{
    siginfo_t end;
    if (!wait_for_end(program, &end))
        return NULL;
    return g_strdup_printf(end.si_code == CLD_EXITED ? "with status %d" : "on signal %d",
                           end.si_status);
}

void program_stop(Program *program)
{
    siginfo_t end;
    shutdown(program->input, SHUT_WR);
    if (!wait_for_end(program, &end)) {
        kill(-program->pid, SIGTERM);
        wait_for_end(program, &end);
    }
    kill(-program->pid, SIGKILL);
    while (waitpid(program->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    program_free(program);
}
