#include "store/commit_counter.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILE_ENDING "-commits"

struct CommitCounter {
    atomic_uint *shared;
    unsigned seen;
};

/* Whoever may write the database must be able to write this. */
static gboolean make_like(int descriptor, const char *database)
{
    struct stat model;
    return stat(database, &model) == 0 && fchmod(descriptor, model.st_mode & 0666) == 0 &&
           (geteuid() != 0 || fchown(descriptor, model.st_uid, model.st_gid) == 0) &&
           posix_fallocate(descriptor, 0, sizeof(atomic_uint)) == 0;
}

static CommitCounter *map_counter(const char *database, gboolean may_make)
{
    g_autofree char *path = g_strconcat(database, FILE_ENDING, NULL);
    int descriptor = open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC | (may_make ? O_CREAT : 0), 0600);
    if (descriptor < 0)
        return NULL;
    struct stat file;
    gboolean is_whole = fstat(descriptor, &file) == 0 && file.st_nlink == 1 &&
                        (file.st_size == sizeof(atomic_uint) ||
                         (file.st_size == 0 && may_make && make_like(descriptor, database)));
    void *shared = is_whole ? mmap(NULL, sizeof(atomic_uint), PROT_READ | PROT_WRITE, MAP_SHARED,
                                   descriptor, 0)
                            : MAP_FAILED;
    close(descriptor);
    if (shared == MAP_FAILED)
        return NULL;
    CommitCounter *counter = g_new(CommitCounter, 1);
    *counter = (CommitCounter){shared, .seen = 1};
    return counter;
}

CommitCounter *commit_counter_open(const char *database)
{
    return map_counter(database, TRUE);
}

void commit_counter_close(CommitCounter *counter)
{
    if (counter)
        munmap((void *)counter->shared, sizeof *counter->shared);
    g_free(counter);
}

gboolean commit_counter_has_moved(CommitCounter *counter)
{
    unsigned before = counter->seen;
    counter->seen = *counter->shared;
    return counter->seen != before || before % 2 == 1;
}

CommitCounter *commit_counter_begin(const char *database)
{
    CommitCounter *counter = map_counter(database, FALSE);
    if (!counter)
        return NULL;
    unsigned before = *counter->shared;
    do
        counter->seen = (before + 1) | 1;
    while (!atomic_compare_exchange_weak(counter->shared, &before, counter->seen));
    return counter;
}

void commit_counter_end(CommitCounter *begun, const char *database)
{
    /* A server may have started meanwhile. */
    CommitCounter *counter = begun ? begun : map_counter(database, FALSE);
    /* If the next writer has begun, it must stay odd. */
    if (counter && !(begun && atomic_compare_exchange_strong(
                                  begun->shared, &(unsigned){begun->seen}, begun->seen + 1)))
        *counter->shared += 2;
    commit_counter_close(counter);
}
