/* Preloaded into the program, this kills it at step KILL_AT_STEP of its work, tearing a write to a
 * file in half. A step is a write, a sync, a renaming or a message sent. They are counted from the
 * first write to the database, and each adds a byte to the file KILL_STEP_LOG. */
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): libc passes no context. */
static long fatal_step;
static int step_log = -1;
static atomic_long steps;
static atomic_bool has_begun;
/* NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables) */

__attribute__((constructor)) static void read_orders(void)
{
    const char *step = getenv("KILL_AT_STEP"), *path = getenv("KILL_STEP_LOG");
    fatal_step = step ? strtol(step, NULL, 10) : 0;
    step_log = path ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600) : -1;
    unsetenv("LD_PRELOAD");
}

static bool step_is_fatal(void)
{
    return has_begun && write(step_log, ".", 1) == 1 && ++steps == fatal_step;
}

static void step(void)
{
    if (step_is_fatal())
        raise(SIGKILL);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset)
{
    /* SQLite writes single bytes when it only opens a database. */
    if (n > 1)
        has_begun = true;
    if (step_is_fatal()) {
        syscall(SYS_pwrite64, fd, buf, n / 2, offset);
        raise(SIGKILL);
    }
    return syscall(SYS_pwrite64, fd, buf, n, offset);
}

ssize_t send(int fd, const void *buf, size_t n, int flags)
{
    static const char write_lock[] = "pg_advisory_xact_lock";
    ssize_t sent = sendto(fd, buf, n, flags, NULL, 0);
    if (memmem(buf, n, write_lock, strlen(write_lock)))
        has_begun = true;
    step();
    return sent;
}

/* A kill loses nothing that the kernel has, so the tests need not wait for the disk. */
int fsync(__attribute__((unused)) int fd)
{
    step();
    return 0;
}

int fdatasync(int fildes)
{
    return fsync(fildes);
}

int rename(const char *old, const char *new)
{
    step();
    return renameat(AT_FDCWD, old, AT_FDCWD, new);
}
