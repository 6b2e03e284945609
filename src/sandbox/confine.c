#include "sandbox/confine.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define READING (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)

static const int computing_calls[] = {
    SCMP_SYS(read),
    SCMP_SYS(write),
    SCMP_SYS(close),
    SCMP_SYS(exit),
    SCMP_SYS(exit_group),
    SCMP_SYS(brk),
    SCMP_SYS(mmap),
    SCMP_SYS(mmap2),
    SCMP_SYS(munmap),
    SCMP_SYS(mremap),
    SCMP_SYS(mprotect),
    SCMP_SYS(madvise),
    SCMP_SYS(futex),
    SCMP_SYS(sched_yield),
    SCMP_SYS(getpid),
    SCMP_SYS(gettid),
    SCMP_SYS(getrandom),
    SCMP_SYS(clock_gettime),
    SCMP_SYS(clock_gettime64),
    SCMP_SYS(gettimeofday),
    SCMP_SYS(time),
    SCMP_SYS(setitimer),
    SCMP_SYS(rt_sigaction),
    SCMP_SYS(rt_sigprocmask),
    SCMP_SYS(rt_sigreturn),
    SCMP_SYS(sigaltstack),
    SCMP_SYS(restart_syscall),
};

static const int reading_calls[] = {
    SCMP_SYS(stat),     SCMP_SYS(lstat),      SCMP_SYS(fstat),      SCMP_SYS(newfstatat),
    SCMP_SYS(statx),    SCMP_SYS(access),     SCMP_SYS(faccessat),  SCMP_SYS(faccessat2),
    SCMP_SYS(readlink), SCMP_SYS(readlinkat), SCMP_SYS(getdents64), SCMP_SYS(lseek),
    SCMP_SYS(pread64),  SCMP_SYS(getcwd),     SCMP_SYS(getuid),     SCMP_SYS(geteuid),
};

static void allow_beneath(int ruleset, const char *path, guint64 access)
{
    struct landlock_path_beneath_attr rule = {access, open(path, O_PATH | O_NOFOLLOW)};
    if (rule.parent_fd < 0)
        return;
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        rule.allowed_access &= LANDLOCK_ACCESS_FS_READ_FILE;
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

/* Landlock can only allow, so a folder around the hidden one is allowed an entry at a time. */
static void allow_reading(int ruleset, const char *path, const char *hidden)
{
    if (text_equal(path, hidden))
        return;
    g_autofree char *prefix = g_build_filename(path, "/", NULL);
    gboolean holds_hidden = hidden && g_str_has_prefix(hidden, prefix);
    allow_beneath(ruleset, path, holds_hidden ? LANDLOCK_ACCESS_FS_READ_DIR : READING);
    g_autoptr(GDir) folder = holds_hidden ? g_dir_open(path, 0, NULL) : NULL;
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *entry = g_strconcat(prefix, name, NULL);
        allow_reading(ruleset, entry, hidden);
    }
}

static gboolean restrict_files(const Confinement *confinement)
{
    struct landlock_ruleset_attr handled = {.handled_access_fs = READING};
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (ruleset < 0)
        return errno == ENOSYS || errno == EOPNOTSUPP || errno == EPERM;
    g_autofree char *hidden = realpath(confinement->hidden, NULL);
    for (const char *const *folder = confinement->readable; *folder; folder++) {
        g_autofree char *real = realpath(*folder, NULL);
        if (real)
            allow_reading(ruleset, real, hidden);
    }
    return syscall(SYS_landlock_restrict_self, ruleset, 0) == 0 && close(ruleset) == 0;
}

/* Libraries, and a sanitizer's shadow, take address space that says nothing of an input. */
static size_t mapped_bytes(void)
{
    g_autofree char *figures = NULL;
    if (!g_file_get_contents("/proc/self/statm", &figures, NULL, NULL))
        return 0;
    return (size_t)g_ascii_strtoull(figures, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

static gboolean lower_limit(int resource, rlim_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0)
        return FALSE;
    limit.rlim_cur = limit.rlim_max = MIN(most, limit.rlim_max);
    return setrlimit(resource, &limit) == 0;
}

static int allow_calls(scmp_filter_ctx filter, const int *calls, size_t count)
{
    int status = 0;
    for (size_t i = 0; status == 0 && i < count; i++)
        status = seccomp_rule_add(filter, SCMP_ACT_ALLOW, calls[i], 0);
    return status;
}

/* A call is refused rather than fatal, since libraries look for optional files and carry on. */
static gboolean filter_calls(gboolean may_read)
{
    const struct scmp_arg_cmp is_itself = SCMP_A0(SCMP_CMP_EQ, (scmp_datum_t)getpid());
    const struct scmp_arg_cmp only_reads =
        SCMP_A2(SCMP_CMP_MASKED_EQ, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY);
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    int status =
        filter ? allow_calls(filter, computing_calls, G_N_ELEMENTS(computing_calls)) : -ENOMEM;
    if (status == 0)
        status = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(tgkill), 1, is_itself);
    if (status == 0 && may_read)
        status = allow_calls(filter, reading_calls, G_N_ELEMENTS(reading_calls));
    if (status == 0 && may_read)
        status = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(openat), 1, only_reads);
    if (status == 0)
        status = seccomp_load(filter);
    seccomp_release(filter);
    errno = -status;
    return status == 0;
}

gboolean confine(const Confinement *confinement, GError **error)
{
    gboolean may_read = confinement->readable != NULL;
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        !lower_limit(RLIMIT_AS, mapped_bytes() + confinement->memory_bytes) ||
        !lower_limit(RLIMIT_CORE, 0) || !lower_limit(RLIMIT_FSIZE, 0) ||
        (!may_read && !lower_limit(RLIMIT_NOFILE, 0)))
        return fail(error, ERROR_UNAVAILABLE, "setrlimit or prctl was refused: %s",
                    g_strerror(errno));
    if (may_read && !restrict_files(confinement))
        return fail(error, ERROR_UNAVAILABLE, "Landlock failed: %s", g_strerror(errno));
    if (!filter_calls(may_read))
        return fail(error, ERROR_UNAVAILABLE, "this system allows no seccomp filter: %s",
                    g_strerror(errno));
    return TRUE;
}
