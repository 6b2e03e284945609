#include "app/backup/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

struct WholeFile {
    char *path;
    char *draft_path; /* NULL once there is no such file */
    FILE *stream;
};

static gboolean cannot_write(const WholeFile *file, GError **error)
{
    ErrorCode code = errno == ENOENT || errno == ENOTDIR ? ERROR_INPUT : ERROR_UNAVAILABLE;
    const char *cause = g_strerror(errno);
    return fail(error, code, "cannot write %s: %s", file->path, cause);
}

WholeFile *whole_file_begin(const char *path, GError **error)
{
    g_autoptr(WholeFile) file = g_new0(WholeFile, 1);
    file->path = g_strdup(path);
    g_autofree char *draft_path = g_strconcat(path, ".XXXXXX" UNFINISHED_ENDING, NULL);
    int descriptor = g_mkstemp_full(draft_path, O_WRONLY | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        cannot_write(file, error);
        return NULL;
    }
    file->draft_path = g_steal_pointer(&draft_path);
    file->stream = fdopen(descriptor, "wb");
    return g_steal_pointer(&file);
}

gboolean whole_file_write(WholeFile *file, const void *bytes, size_t length, GError **error)
{
    return length == 0 || fwrite(bytes, length, 1, file->stream) == 1 || cannot_write(file, error);
}

gboolean whole_file_finish(WholeFile *file, GError **error)
{
    if (fflush(file->stream) != 0 || fsync(fileno(file->stream)) != 0 ||
        g_rename(file->draft_path, file->path) != 0)
        return cannot_write(file, error);
    g_clear_pointer(&file->draft_path, g_free);

    /* The name is on the disk only once its folder is. Some file systems cannot be asked. */
    g_autofree char *parent = g_path_get_dirname(file->path);
    g_autoptr(FILE) folder = fopen(parent, "re");
    return !folder || fsync(fileno(folder)) == 0 || errno == EINVAL || cannot_write(file, error);
}

void whole_file_free(WholeFile *file)
{
    if (!file)
        return;
    if (file->stream)
        fclose(file->stream);
    if (file->draft_path)
        g_unlink(file->draft_path);
    g_free(file->draft_path);
    g_free(file->path);
    g_free(file);
}
