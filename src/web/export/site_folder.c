#include "web/export/site_folder.h"

#include "base/file.h"
#include "base/json.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#define LIST_NAME ".assay-export"
#define MAX_LIST_BYTES ((size_t)1 << 30)
#define TEMPORARY_SUFFIX ".partial"

struct SiteFolder {
    char *path;
    char *list_path;
    FILE *list;       /* a name goes in before its file is made, so a stopped export strands none */
    json_t *leftover; /* as keys: the earlier files that have not been written again */
    json_t *claimed;  /* as keys */
    GString *written;
    SiteCounts counts;
    gboolean is_new;
    GMutex lock;
};

static gboolean fail_on_disk(const char *path, GError **error)
{
    return fail(error, ERROR_UNAVAILABLE, "cannot write %s: %s", path, g_strerror(errno));
}

static gboolean has_visible_files(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (*name != '.')
            return TRUE;
    return FALSE;
}

static gboolean read_list(SiteFolder *folder, GError **error)
{
    if (folder->is_new)
        return !has_visible_files(folder->path) ||
               fail(error, ERROR_INPUT,
                    "%s has files that are not from an export; give a new or empty folder",
                    folder->path);
    g_autoptr(GBytes) list = file_read(folder->list_path, MAX_LIST_BYTES, error);
    g_auto(GStrv) names =
        list ? g_strsplit(g_bytes_get_size(list) ? g_bytes_get_data(list, NULL) : "", "\n", -1)
             : NULL;
    for (char **name = names; name && *name; name++)
        if (site_file_name_is_safe(*name))
            member_set(folder->leftover, *name, json_true());
    return list != NULL;
}

SiteFolder *site_folder_open(const char *path, GError **error)
{
    if (g_mkdir_with_parents(path, 0777) != 0)
        return fail_null(error, ERROR_INPUT, "cannot make the folder %s: %s", path,
                         g_strerror(errno));
    g_autoptr(SiteFolder) folder = g_new(SiteFolder, 1);
    *folder = (SiteFolder){g_strdup(path), g_build_filename(path, LIST_NAME, NULL),
                           NULL,           json_object(),
                           json_object(),  g_string_new(NULL)};
    g_mutex_init(&folder->lock);
    folder->is_new = !g_file_test(folder->list_path, G_FILE_TEST_EXISTS);
    if (!read_list(folder, error))
        return NULL;
    folder->list = fopen(folder->list_path, "ae");
    return folder->list || fail_on_disk(folder->list_path, error) ? g_steal_pointer(&folder) : NULL;
}

void site_folder_free(SiteFolder *folder)
{
    if (!folder)
        return;
    g_clear_pointer(&folder->list, fclose);
    g_free(folder->path);
    g_free(folder->list_path);
    json_decref(folder->leftover);
    json_decref(folder->claimed);
    g_string_free(folder->written, TRUE);
    g_mutex_clear(&folder->lock);
    g_free(folder);
}

gboolean site_file_name_is_safe(const char *name)
{
    for (const char *part = name;; part++) {
        size_t length = strcspn(part, "/");
        if (strspn(part, ".") == length || length > NAME_MAX - strlen(TEMPORARY_SUFFIX))
            return FALSE;
        if (!*(part += length))
            return !strchr(name, '\n') && g_utf8_validate(name, -1, NULL);
    }
}

gboolean site_folder_claim(SiteFolder *folder, const char *name)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&folder->lock);
    return !json_object_get(folder->claimed, name) &&
           json_object_set_new(folder->claimed, name, json_true()) == 0;
}

static gboolean list_file(SiteFolder *folder, const char *name, gint64 bytes, gboolean *was_listed,
                          GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&folder->lock);
    *was_listed = json_object_del(folder->leftover, name) == 0;
    if (!*was_listed && (fprintf(folder->list, "%s\n", name) < 0 || fflush(folder->list) != 0))
        return fail_on_disk(folder->list_path, error);
    g_string_append_c(g_string_append(folder->written, name), '\n');
    folder->counts.files++;
    folder->counts.bytes += bytes;
    return TRUE;
}

gboolean site_folder_keep(SiteFolder *folder, const char *name, gint64 bytes, GError **error)
{
    gboolean was_listed;
    return !site_folder_claim(folder, name) || list_file(folder, name, bytes, &was_listed, error);
}

/* Nothing waits for the disk, since an export can be made again. */
static gboolean write_plainly(const char *path, GBytes *content)
{
    int flags = O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC;
    int descriptor = g_open(path, flags, 0666);
    if (descriptor < 0 && errno == ENOENT) {
        g_autofree char *parent = g_path_get_dirname(path);
        descriptor = g_mkdir_with_parents(parent, 0777) == 0 ? g_open(path, flags, 0666) : -1;
    }
    if (descriptor < 0)
        return FALSE;
    gsize left;
    const char *bytes = g_bytes_get_data(content, &left);
    for (ssize_t done; left > 0 && (done = write(descriptor, bytes, left)) > 0; bytes += done)
        left -= (gsize)done;
    return close(descriptor) == 0 && left == 0;
}

gboolean site_folder_write(SiteFolder *folder, const char *name, GBytes *content, GError **error)
{
    if (!site_file_name_is_safe(name))
        return fail(error, ERROR_INPUT, "'%s' cannot be the name of a file", name);
    gsize length = g_bytes_get_size(content);
    gboolean was_listed;
    if (!list_file(folder, name, (gint64)length, &was_listed, error))
        return FALSE;
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    if (folder->is_new)
        return write_plainly(path, content) || fail_on_disk(path, error);

    /* A file that is unchanged keeps its date, which spares caches and uploads. */
    g_autoptr(GBytes) before = was_listed ? file_read(path, length, NULL) : NULL;
    if (before && g_bytes_equal(before, content))
        return TRUE;
    g_autofree char *temporary = g_strconcat(path, TEMPORARY_SUFFIX, NULL);
    if (write_plainly(temporary, content) && g_rename(temporary, path) == 0)
        return TRUE;
    fail_on_disk(path, error);
    g_unlink(temporary);
    return FALSE;
}

static gboolean remove_file(const SiteFolder *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    if (g_unlink(path) != 0 && errno != ENOENT)
        return fail_on_disk(path, error);
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        *strrchr(path, '/') = '\0';
        if (g_rmdir(path) != 0)
            break;
    }
    return TRUE;
}

gboolean site_folder_finish(SiteFolder *folder, SiteCounts *counts, GError **error)
{
    for (void *at = json_object_iter(folder->leftover); at;
         at = json_object_iter_next(folder->leftover, at))
        if (!remove_file(folder, json_object_iter_key(at), error))
            return FALSE;
    *counts = folder->counts;
    counts->removed = (gint64)json_object_size(folder->leftover);
    return file_replace(folder->list_path, folder->written->str, (gssize)folder->written->len, 0666,
                        error);
}
