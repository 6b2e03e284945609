#include "app/gate/own_files.h"

#include "app/gate/file_sets.h"
#include "base/file.h"
#include "base/text.h"
#include "formats/policy/policy_file.h"
#include "formats/text_file.h"
#include "rules/gate/passages.h"

#include <string.h>

#define MAX_LOCK_BYTES (128 * MEBIBYTE)

/* `*path` is NULL when the project has no such file. */
static gboolean find_file(const Gate *gate, const char *given, const char *name, char **path,
                          GError **error)
{
    g_autofree char *place = g_build_filename(gate->request->folder, name, NULL);
    if (given ||
        (!g_file_test(place, G_FILE_TEST_EXISTS) && !g_file_test(place, G_FILE_TEST_IS_SYMLINK))) {
        *path = g_strdup(given);
        return TRUE;
    }
    g_autofree char *inside = tree_real_place(gate->project->tree, name, error);
    if (inside)
        *path = g_steal_pointer(&place);
    else
        g_prefix_error(error, "%s: ", place);
    return inside != NULL;
}

Policy *gate_read_policy(const Gate *gate, GError **error)
{
    g_autofree char *path = NULL;
    if (!find_file(gate, gate->request->policy_path, POLICY_FILE, &path, error))
        return NULL;
    return path ? policy_read(path, error) : policy_new();
}

Lock *gate_read_lock(const Gate *gate, GError **error)
{
    g_autofree char *path = NULL;
    if (!find_file(gate, gate->request->lock_path, LOCK_FILE, &path, error))
        return NULL;
    if (!path || (gate->request->approves && !g_file_test(path, G_FILE_TEST_EXISTS)))
        return lock_new();
    return lock_read(path, error);
}

Lock *lock_read(const char *path, GError **error)
{
    g_autofree char *text = text_file_read(path, MAX_LOCK_BYTES, error);
    Lock *lock = text ? lock_parse(text, error) : NULL;
    if (text && !lock)
        g_prefix_error(error, "%s: ", path);
    return lock;
}

gboolean gate_write_exclusions(const Gate *gate, GError **error)
{
    const json_t *paths = gate->request->left_out;
    g_autofree char *found = NULL;
    if (!paths || !find_file(gate, gate->request->policy_path, POLICY_FILE, &found, error))
        return !paths;
    g_autofree char *before = found ? text_file_read(found, MAX_POLICY_BYTES, error) : g_strdup("");
    if (!before)
        return FALSE;
    g_autoptr(GString) text = g_string_new(before);
    g_string_append(text, *before ? "\n[gate]\n" : "[gate]\n");
    for (size_t i = 0; i < json_array_size(paths); i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        if (strpbrk(path, "\r\n"))
            return fail(error, ERROR_INPUT,
                        "a path to leave out cannot hold a line break; write * in its place");
        g_string_append_printf(text, "exclude = \"%s\"\n", path);
    }
    g_autofree char *usual = g_build_filename(gate->request->folder, POLICY_FILE, NULL);
    g_autoptr(Policy) policy = policy_parse(text->str, error);
    return policy && file_replace(found ? found : usual, text->str, (gssize)text->len, 0644, error);
}

/* `folder` is what the paths start from, unless they begin with a slash. */
static void hash_passages(const Gate *gate, GTree *files, const char *folder)
{
    for (GTreeNode *node = g_tree_node_first(files); node; node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node), *digest = g_tree_node_value(node);
        g_autofree char *path = *name == '/' ? g_strdup(name + 1) : path_join(folder, name);
        g_autoptr(GBytes) bytes = g_tree_lookup(gate->lock->passages, digest)
                                      ? NULL
                                      : project_file_content(gate->project, path);
        size_t length = 0;
        const char *text = bytes ? g_bytes_get_data(bytes, &length) : NULL;
        if (text && !memchr(text, '\0', length) &&
            text_equal(digest_bytes(text, length).hex, digest))
            g_tree_insert(gate->lock->passages, g_strdup(digest), passages_hash(text, length));
    }
}

static void add_files_of(const Gate *gate, const Use *use)
{
    g_autofree char *folder = use->kind == ITEM_SKILL ? path_parent(use->file) : g_strdup("");
    hash_passages(gate, use->pin->files, folder);
    for (guint i = 0; i < use->file_sets->len; i++) {
        const FileSet *set = use->file_sets->pdata[i];
        if (!set->folder || g_tree_lookup(gate->lock->folders, set->digest.hex) == set->digests)
            continue;
        g_tree_insert(gate->lock->folders, g_strdup(set->digest.hex), g_tree_ref(set->digests));
        hash_passages(gate, set->digests, "");
    }
}

gboolean gate_write_lock(const Gate *gate, const GPtrArray *approved, GTree *const *kept,
                         GError **error)
{
    Lock next = *gate->lock;
    memcpy(next.pins, kept, sizeof next.pins);
    for (guint i = 0; i < approved->len; i++)
        add_files_of(gate, approved->pdata[i]);
    g_autofree char *text = lock_text(&next, error);
    g_autofree char *usual = g_build_filename(gate->request->folder, LOCK_FILE, NULL);
    return text && file_replace(gate->request->lock_path ? gate->request->lock_path : usual, text,
                                -1, 0644, error);
}
