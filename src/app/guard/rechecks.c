#include "app/guard/rechecks.h"

#include "base/json_write.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

struct Rechecks {
    App *app;
    const GuardQuestion *question;
    int timer;
    pid_t child; /* 0 between questions */
    int from_child;
    GString *answer; /* an approval's JSON, or {error, code} */
};

Rechecks *rechecks_new(App *app, const GuardQuestion *question)
{
    Rechecks *rechecks = g_new(Rechecks, 1);
    /* This clock goes on while a laptop sleeps, so it asks on waking. */
    *rechecks = (Rechecks){app, question, timerfd_create(CLOCK_BOOTTIME, TFD_CLOEXEC),
                           .answer = g_string_new(NULL)};
    return rechecks;
}

static void end_child(Rechecks *rechecks)
{
    kill(rechecks->child, SIGKILL);
    waitpid(rechecks->child, NULL, 0);
    close(rechecks->from_child);
    rechecks->child = 0;
}

void rechecks_free(Rechecks *rechecks)
{
    if (rechecks->child)
        end_child(rechecks);
    close(rechecks->timer);
    g_string_free(rechecks->answer, TRUE);
    g_free(rechecks);
}

G_NORETURN static void answer_and_exit(const Rechecks *rechecks, int to_parent)
{
    /* The server must see its input end, and the client its output, without waiting for this. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(to_parent, STDOUT_FILENO);
    closefrom(STDERR_FILENO + 1);
    g_autoptr(GError) cause = NULL;
    g_autoptr(Approval) approval = guard_ask(rechecks->app, rechecks->question, &cause);
    g_autoptr(json_t) answer = approval
                                   ? approval_json(approval)
                                   : json_pack("{s:o, s:i}", "error", json_text(cause->message),
                                               "code", (int)error_code(cause));
    g_autofree char *text = json_write(answer, JSON_STYLE_COMPACT);
    _exit(dprintf(STDOUT_FILENO, "%s", text) < 0);
}

static gboolean start_child(Rechecks *rechecks, GError **error)
{
    int ends[2] = {-1, -1};
    pid_t child = rechecks->timer >= 0 && pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0)
        answer_and_exit(rechecks, ends[1]);
    if (child < 0) {
        g_set_error(error, ASSAY_ERROR, ERROR_UNAVAILABLE, "cannot ask the registry: %s",
                    g_strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    rechecks->child = MAX(child, 0);
    rechecks->from_child = ends[0];
    g_string_truncate(rechecks->answer, 0);
    return child > 0;
}

/* FALSE once the answer is whole. */
static gboolean read_more(Rechecks *rechecks)
{
    char bytes[16 * 1024];
    ssize_t count = read(rechecks->from_child, bytes, sizeof bytes);
    g_string_append_len(rechecks->answer, bytes, MAX(count, 0));
    return count > 0 || (count < 0 && errno == EINTR);
}

static void wind_clock(const Rechecks *rechecks)
{
    double seconds = settings_number(rechecks->app->settings, "guard.recheck_seconds");
    gint64 microseconds = MAX((gint64)(seconds * G_USEC_PER_SEC), 1);
    struct timespec period = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC * 1000};
    timerfd_settime(rechecks->timer, 0, &(struct itimerspec){.it_value = period}, NULL);
}

static Approval *take_answer(Rechecks *rechecks, GError **error)
{
    end_child(rechecks);
    g_autoptr(json_t) answer =
        json_parse(rechecks->answer->str, (gssize)rechecks->answer->len, NULL);
    if (!answer)
        return fail_null(error, ERROR_UNAVAILABLE, "the registry's answer was cut short");
    if (member_get(answer, "error"))
        return fail_null(error, (ErrorCode)member_integer(answer, "code", ERROR_UNAVAILABLE), "%s",
                         member_text(answer, "error"));
    return approval_from_json(answer);
}

Approval *rechecks_ask_first(Rechecks *rechecks, GError **error)
{
    if (!start_child(rechecks, error))
        return NULL;
    while (read_more(rechecks))
        continue;
    wind_clock(rechecks);
    return take_answer(rechecks, error);
}

int rechecks_descriptor(const Rechecks *rechecks)
{
    return rechecks->child ? rechecks->from_child : rechecks->timer;
}

Approval *rechecks_advance(Rechecks *rechecks)
{
    g_autoptr(GError) cause = NULL;
    if (rechecks->child ? read_more(rechecks) : start_child(rechecks, &cause))
        return NULL;
    Approval *approval = cause ? NULL : take_answer(rechecks, &cause);
    wind_clock(rechecks);
    if (!approval) {
        approval = approval_new(APPROVED_BY_REGISTRY, NULL, NULL);
        approval->refusal = g_strdup(cause->message);
    }
    return approval;
}
