#include "web/export/site_folder.h"

#include "base/file.h"
#include "base/json.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <limits.h>
#include <string.h>

#define LIST_NAME ".assay-export"
#define MAX_LIST_BYTES ((size_t)1 << 30)
#define TEMPORARY_SUFFIX_BYTES 8

struct SiteFolder {
    char *path;
    char *list_path;
    FILE *list;       /* a name goes in before its file is made, so a stopped export strands none */
    json_t *leftover; /* as keys: the earlier files that have not been written again */
    GString *written;
    SiteCounts counts;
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
    if (!g_file_test(folder->list_path, G_FILE_TEST_EXISTS))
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
    *folder = (SiteFolder){g_strdup(path), g_build_filename(path, LIST_NAME, NULL), NULL,
                           json_object(), g_string_new(NULL)};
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
    g_string_free(folder->written, TRUE);
    g_free(folder);
}

gboolean site_file_name_is_safe(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    for (char **part = parts; *part; part++)
        if (!**part || strspn(*part, ".") == strlen(*part) ||
            strlen(*part) > NAME_MAX - TEMPORARY_SUFFIX_BYTES)
            return FALSE;
    return *name && !strchr(name, '\n') && g_utf8_validate(name, -1, NULL);
}

gboolean site_folder_write(SiteFolder *folder, const char *name, GBytes *content, GError **error)
{
    if (!site_file_name_is_safe(name))
        return fail(error, ERROR_INPUT, "'%s' cannot be the name of a file", name);
    gboolean was_listed = json_object_del(folder->leftover, name) == 0;
    if (!was_listed && (fprintf(folder->list, "%s\n", name) < 0 || fflush(folder->list) != 0))
        return fail_on_disk(folder->list_path, error);
    g_string_append_printf(folder->written, "%s\n", name);

    gsize length;
    const char *bytes = g_bytes_get_data(content, &length);
    folder->counts.files++;
    folder->counts.bytes += (gint64)length;

    /* A file that is unchanged keeps its date, which spares caches and uploads. */
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    g_autoptr(GBytes) before = was_listed ? file_read(path, length, NULL) : NULL;
    if (before && g_bytes_equal(before, content))
        return TRUE;
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_mkdir_with_parents(parent, 0777) != 0)
        return fail_on_disk(parent, error);
    return g_file_set_contents_full(
        path, bytes ? bytes : "", (gssize)length,
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, error);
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
