#include "app/backup/folder_files.h"

#include "app/backup/frames.h"
#include "app/data_folder.h"
#include "base/text.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

enum {
    BLOCK_BYTES = 1024 * 1024
};

static gboolean is_of_database(const char *name)
{
    return text_equal(name, DATABASE_FILE) || g_str_has_prefix(name, DATABASE_FILE "-") ||
           text_equal(name, HELD_FILE) || text_equal(name, WITNESS_FILE);
}

/* One of our own files, under the name that it has until it is whole. */
static gboolean is_being_written(const char *name)
{
    return g_regex_match_simple("^(" SIGNING_KEY_FILE "[.a-z]*|" SETTINGS_FILE "|" HELD_FILE
                                "|" WITNESS_FILE ")\\.[A-Z0-9]{6}$",
                                name, G_REGEX_RAW, 0);
}

static gboolean list_below(const App *app, const char *below, GPtrArray *names, GError **error)
{
    g_autofree char *folder_path = app_path(app, below);
    g_autoptr(GDir) folder = g_dir_open(folder_path, 0, error);
    for (const char *leaf; folder && (leaf = g_dir_read_name(folder));) {
        g_autofree char *name = g_build_filename(below, leaf, NULL);
        g_autofree char *path = app_path(app, name);
        if (is_of_database(name) || is_being_written(name) || text_equal(name, "lost+found") ||
            g_str_has_suffix(name, UNFINISHED_ENDING) || file_is_backup(path))
            continue;
        if (!g_utf8_validate(name, -1, NULL))
            app_notice(app, "%s is left out, since its name is not UTF-8", path);
        else if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(names, g_steal_pointer(&name));
        else if (g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
                 !g_file_test(path, G_FILE_TEST_IS_DIR))
            app_notice(app, "%s is left out, since it is not a plain file or folder", path);
        else if (!list_below(app, name, names, error))
            return FALSE;
    }
    return folder != NULL;
}

static void mention_files_elsewhere(const App *app)
{
    g_autofree char *inside = g_strconcat(app->data_dir, "/", NULL);
    g_autoptr(GPtrArray) settings = settings_definitions();
    for (guint i = 0; i < settings->len; i++) {
        const char *key = ((const Setting *)settings->pdata[i])->key;
        const char *named =
            g_str_has_suffix(key, "_file") ? settings_text(app->settings, key) : NULL;
        g_autofree char *path = named ? g_canonicalize_filename(named, NULL) : NULL;
        if (path && !g_str_has_prefix(path, inside))
            app_notice(app, "%s (%s) is left out, since it is outside the data folder", path, key);
    }
}

json_t *folder_files_list(const App *app, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (g_file_test(app->data_dir, G_FILE_TEST_EXISTS) && !list_below(app, "", names, error))
        return NULL;
    mention_files_elsewhere(app);
    g_ptr_array_sort(names, text_compare_items);
    json_t *list = json_array();
    for (guint i = 0; i < names->len; i++)
        json_array_append_new(list, json_text(names->pdata[i]));
    return list;
}

gboolean folder_file_each_block(const App *app, const char *name, BlockVisitor visit, gpointer data,
                                GError **error)
{
    g_autofree char *path = app_path(app, name);
    g_autofree char *buffer = g_malloc(BLOCK_BYTES);
    g_autoptr(FILE) file = fopen(path, "rbe");
    for (size_t length = BLOCK_BYTES; file && length == BLOCK_BYTES;) {
        length = fread(buffer, 1, BLOCK_BYTES, file);
        g_autoptr(GBytes) block = g_bytes_new_static(buffer, length);
        if (!ferror(file) && !visit(block, data, error))
            return FALSE;
    }
    return (file && !ferror(file)) ||
           fail(error, ERROR_UNAVAILABLE, "cannot read %s: %s", path, g_strerror(errno));
}

struct IncomingFile {
    const App *app;
    char *name;
    Hasher *hasher;
    WholeFile *whole;
};

static gboolean stays_inside(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    const char *const *each = (const char *const *)parts;
    return *name && !g_strv_contains(each, "") && !g_strv_contains(each, ".") &&
           !g_strv_contains(each, "..");
}

IncomingFile *incoming_file_begin(const App *app, const char *name, GError **error)
{
    if (!name || !stays_inside(name) || is_of_database(name))
        return fail_null(error, ERROR_INPUT, "'%s' is not a file that a data folder may be given",
                         name ? name : "");
    g_autofree char *path = app_path(app, name);
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_mkdir_with_parents(parent, 0700) != 0)
        return fail_null(error, ERROR_UNAVAILABLE, "cannot make %s: %s", parent, g_strerror(errno));
    g_autoptr(IncomingFile) file = g_new(IncomingFile, 1);
    *file = (IncomingFile){app, g_strdup(name), hasher_new(), whole_file_begin(path, error)};
    return file->whole ? g_steal_pointer(&file) : NULL;
}

static gboolean hash_block(GBytes *block, gpointer hasher, G_GNUC_UNUSED GError **error)
{
    hasher_add(hasher, g_bytes_get_data(block, NULL), g_bytes_get_size(block));
    return TRUE;
}

gboolean incoming_file_add(GBytes *block, gpointer data, GError **error)
{
    IncomingFile *file = data;
    return hash_block(block, file->hasher, error) &&
           whole_file_write(file->whole, g_bytes_get_data(block, NULL), g_bytes_get_size(block),
                            error);
}

static gboolean set_aside(const App *app, const char *path, GError **error)
{
    g_autofree char *aside = g_strconcat(path, ".before", NULL);
    for (int number = 2; g_file_test(aside, G_FILE_TEST_EXISTS); number++) {
        g_free(aside);
        aside = g_strdup_printf("%s.before-%d", path, number);
    }
    if (g_rename(path, aside) != 0)
        return fail(error, ERROR_UNAVAILABLE, "cannot move %s: %s", path, g_strerror(errno));
    app_notice(app, "the %s that was there is kept as %s", path + strlen(app->data_dir) + 1, aside);
    return TRUE;
}

gboolean incoming_file_finish(IncomingFile *file, GError **error)
{
    g_autofree char *path = app_path(file->app, file->name);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return whole_file_finish(file->whole, error);

    g_autoptr(Hasher) hasher = hasher_new();
    if (!folder_file_each_block(file->app, file->name, hash_block, hasher, error))
        return FALSE;
    const Digest present = hasher_finish(hasher), incoming = hasher_finish(file->hasher);
    const Digest unedited = digest_text(NO_SETTINGS_TEXT);
    if (text_equal(incoming.hex, present.hex) || text_equal(incoming.hex, unedited.hex))
        return TRUE;
    return (text_equal(present.hex, unedited.hex) || set_aside(file->app, path, error)) &&
           whole_file_finish(file->whole, error);
}

void incoming_file_free(IncomingFile *file)
{
    if (!file)
        return;
    whole_file_free(file->whole);
    hasher_free(file->hasher);
    g_free(file->name);
    g_free(file);
}
