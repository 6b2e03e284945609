#include "base/file.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>

GBytes *file_read(const char *path, size_t max_bytes, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "rbe");
    if (!file)
        return fail_null(error, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
    return file_read_rest(file, path, max_bytes, error);
}

GBytes *file_read_rest(FILE *file, const char *path, size_t max_bytes, GError **error)
{
    g_autoptr(GString) content = g_string_new(NULL);
    char block[16 * 1024];
    for (size_t got; (got = fread(block, 1, sizeof block, file)) > 0;) {
        if (content->len + got > max_bytes)
            return fail_null(error, ERROR_INPUT, "%s is larger than the limit of %s bytes", path,
                             text_count((gint64)max_bytes).text);
        g_string_append_len(content, block, (gssize)got);
    }
    if (ferror(file))
        return fail_null(error, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
    return g_string_free_to_bytes(g_steal_pointer(&content));
}

gboolean file_replace(const char *path, const void *bytes, gssize length, int mode, GError **error)
{
    return g_file_set_contents_full(path, bytes, length,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    mode, error);
}

FILE *file_scratch(GError **error)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "assay-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return fail_null(error, ERROR_UNAVAILABLE, "cannot make a file in %s: %s", g_get_tmp_dir(),
                         g_strerror(errno));
    g_unlink(path);
    return fdopen(descriptor, "w+b");
}

static int remove_one(const char *path, G_GNUC_UNUSED const struct stat *status,
                      G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *walk)
{
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    enum {
        WALK_DESCRIPTORS = 16
    };
    nftw(path, remove_one, WALK_DESCRIPTORS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
