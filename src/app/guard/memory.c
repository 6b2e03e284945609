#include "app/guard/memory.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/json_write.h"
#include "base/text.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#define MEMORY_FOLDER "guard"
#define MAX_MEMORY_BYTES ((size_t)64 << 20)

enum {
    ID_DIGITS = 16
};

static const char *const endings[] = {
    [MEMORY_FIRST] = ".first.json", [MEMORY_SEEN] = ".seen.json", [MEMORY_ANSWER] = ".answer.json"};

/* A word such as "stdio" could be a file by chance, and the server would then seem a new one. */
static gboolean names_local_file(const char *word)
{
    return !g_path_is_absolute(word) && strpbrk(word, "./") &&
           g_file_test(word, G_FILE_TEST_IS_REGULAR);
}

ShortText guard_server_id(const char *const *command)
{
    g_autoptr(Hasher) hasher = hasher_new();
    for (; *command; command++) {
        g_autofree char *word = names_local_file(*command) ? g_canonicalize_filename(*command, NULL)
                                                           : g_strdup(*command);
        hasher_add(hasher, word, strlen(word) + 1);
    }
    ShortText id;
    g_strlcpy(id.text, hasher_finish(hasher).hex, ID_DIGITS + 1);
    return id;
}

char *guard_memory_path(const App *app, const char *id, MemoryPart part)
{
    g_autofree char *name = g_strconcat(MEMORY_FOLDER "/", id, endings[part], NULL);
    return app_path(app, name);
}

gboolean guard_memory_prepare(const App *app, GError **error)
{
    g_autofree char *folder = app_path(app, MEMORY_FOLDER);
    return (g_mkdir_with_parents(folder, 0700) == 0 && g_access(folder, W_OK) == 0) ||
           fail(error, ERROR_UNAVAILABLE, "the guard cannot write to %s: %s", folder,
                g_strerror(errno));
}

gboolean guard_memory_read(const App *app, const char *id, MemoryPart part, json_t **document,
                           GError **error)
{
    *document = NULL;
    g_autofree char *path = guard_memory_path(app, id, part);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autoptr(GBytes) bytes = file_read(path, MAX_MEMORY_BYTES, error);
    if (!bytes)
        return FALSE;
    g_autoptr(json_t) read =
        json_parse(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), NULL);
    if (!json_is_object(read))
        return fail(error, ERROR_UNAVAILABLE, "%s is damaged; delete it to start afresh", path);
    *document = g_steal_pointer(&read);
    return TRUE;
}

gboolean guard_memory_write(const App *app, const char *id, MemoryPart part, const json_t *document,
                            GError **error)
{
    g_autofree char *path = guard_memory_path(app, id, part);
    if (!document)
        return g_unlink(path) == 0 || errno == ENOENT ||
               fail(error, ERROR_UNAVAILABLE, "cannot remove %s: %s", path, g_strerror(errno));
    g_autofree char *text = json_write(document, JSON_STYLE_COMPACT);
    return guard_memory_prepare(app, error) && file_replace(path, text, -1, 0600, error);
}

GStrv guard_memory_ids(const App *app, MemoryPart part)
{
    g_autofree char *folder = app_path(app, MEMORY_FOLDER);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    GPtrArray *ids = g_ptr_array_new();
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (strlen(name) > ID_DIGITS && text_equal(name + ID_DIGITS, endings[part]))
            g_ptr_array_add(ids, g_strndup(name, ID_DIGITS));
    g_ptr_array_sort(ids, text_compare_items);
    g_ptr_array_add(ids, NULL);
    return (GStrv)g_ptr_array_free(ids, FALSE);
}
