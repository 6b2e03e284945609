#include "app/gate/tree.h"

#include "base/json.h"
#include "base/text.h"
#include "formats/project/client_files.h"
#include "formats/project/words.h"
#include "formats/skills/member.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAX_ALIASES = 200000,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

typedef struct {
    Tree *tree;
    Checkout *checkout;
    int depth;
    gboolean is_in_skill, is_in_client_folder;
    gboolean is_installed, is_ignored;
    const char *checkout_folder;
} Walk;

char *path_join(const char *folder, const char *name)
{
    return *folder && *name ? g_strconcat(folder, "/", name, NULL)
                            : g_strconcat(folder, name, NULL);
}

const char *path_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

char *path_parent(const char *path)
{
    return g_strndup(path, strrchr(path, '/') ? (size_t)(strrchr(path, '/') - path) : 0);
}

gboolean path_is_below(const char *path, const char *folder)
{
    return !*folder || (g_str_has_prefix(path, folder) && path[strlen(folder)] == '/');
}

char *tree_resolve(const Tree *tree, const char *path)
{
    g_autofree char *place = g_build_filename(tree->root, path, NULL);
    g_autofree char *real = realpath(place, NULL);
    g_autofree char *inside = g_build_filename(tree->root, "/", NULL);
    if (text_equal(real, tree->root))
        return g_strdup("");
    return real && g_str_has_prefix(real, inside) ? g_strdup(real + strlen(inside)) : NULL;
}

char *tree_place(const Tree *tree, const char *path, GError **error)
{
    const TreeFile *file = tree_find(tree, path);
    if (file && !file->is_link && !file->is_alias)
        return g_build_filename(tree->root, path, NULL);
    return tree_real_place(tree, path, error);
}

char *tree_real_place(const Tree *tree, const char *path, GError **error)
{
    g_autofree char *inner = tree_resolve(tree, path);
    if (!inner)
        return fail_null(error, ERROR_INPUT, "it is missing, or leads outside the project");
    g_autofree char *place = g_build_filename(tree->root, inner, NULL);
    if (!g_file_test(place, G_FILE_TEST_IS_REGULAR))
        return fail_null(error, ERROR_INPUT, "it is not a regular file");
    return g_steal_pointer(&place);
}

static gboolean holds(const Tree *tree, const char *folder, const char *name)
{
    g_autofree char *place = g_build_filename(tree->root, folder, name, NULL);
    struct stat status;
    return lstat(place, &status) == 0;
}

static const char *in_checkout(const Walk *walk, const char *path)
{
    return *walk->checkout_folder ? path + strlen(walk->checkout_folder) + 1 : path;
}

static void walk_folder(Walk walk, const char *folder);

static void enter(Walk walk, const char *path)
{
    const char *name = path_name(path);
    gboolean holds_packages = word_is_in(name, "node_modules site-packages") && !walk.is_in_skill &&
                              !holds(walk.tree, path, "SKILL.md");
    if (holds_packages &&
        !(walk.checkout && checkout_tracks(walk.checkout, in_checkout(&walk, path), TRUE)))
        return;
    walk.is_installed |= holds_packages;
    walk.is_in_client_folder |= client_owns_folder(name);
    walk.depth++;
    if (!walk.is_ignored || walk.is_in_client_folder)
        walk_folder(walk, path);
}

static void visit(Walk walk, const char *folder, const struct dirent *entry)
{
    g_autofree char *path = path_join(folder, entry->d_name);
    int type = entry->d_type;
    if (type == DT_UNKNOWN) {
        g_autofree char *place = g_build_filename(walk.tree->root, path, NULL);
        struct stat status;
        type = lstat(place, &status) == 0 ? (int)IFTODT(status.st_mode) : DT_UNKNOWN;
    }
    walk.is_ignored = walk.is_ignored ||
                      (walk.checkout &&
                       checkout_ignores(walk.checkout, in_checkout(&walk, path), type == DT_DIR));
    size_t unused;
    if (type == DT_DIR) {
        enter(walk, path);
    } else if (!walk.is_ignored || walk.is_in_client_folder || client_file_of(path, &unused)) {
        /* Whatever is not a regular file is looked at again before it is read. */
        TreeFile file = {g_steal_pointer(&path), type != DT_REG, walk.is_installed,
                         walk.is_ignored};
        g_array_append_val(walk.tree->files, file);
    }
}

static void walk_folder(Walk walk, const char *folder)
{
    g_autofree char *place = g_build_filename(walk.tree->root, folder, NULL);
    g_autoptr(DIR) listing = walk.depth <= SEARCH_MAX_DEPTH ? opendir(place) : NULL;
    if (!listing) {
        if (walk.depth > SEARCH_MAX_DEPTH)
            gaps_add(walk.tree->gaps, folder, TOO_DEEP);
        else
            gaps_add(walk.tree->gaps, *folder ? folder : ".", "it cannot be read: %s",
                     g_strerror(errno));
        return;
    }
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);
    gboolean is_checkout = FALSE;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        is_checkout |= *folder && text_equal(entry->d_name, ".git");
        walk.is_in_skill |= !walk.is_installed && is_manifest_name(entry->d_name);
        if (!word_is_in(entry->d_name, ". ..") && !is_housekeeping_name(entry->d_name))
            g_ptr_array_add(entries, g_memdup2(entry, entry->d_reclen));
    }
    /* A submodule has rules of its own. An ignored checkout is a client's copy of the project. */
    if (is_checkout && walk.is_ignored)
        return;
    g_autoptr(Checkout) nested = is_checkout ? checkout_open(place) : NULL;
    if (is_checkout) {
        walk.checkout = nested;
        walk.checkout_folder = folder;
    }
    for (guint i = 0; i < entries->len; i++)
        visit(walk, folder, entries->pdata[i]);
}

static int compare_files(const void *a, const void *b)
{
    return strcmp(((const TreeFile *)a)->path, ((const TreeFile *)b)->path);
}

/* The first file whose path is not before `path`. */
static const TreeFile *lower_bound(const Tree *tree, const char *path)
{
    guint low = 0, high = tree->files->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (strcmp(g_array_index(tree->files, TreeFile, middle).path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return &g_array_index(tree->files, TreeFile, low);
}

TreeRange tree_below(const Tree *tree, const char *folder)
{
    const TreeFile *all = (const TreeFile *)tree->files->data;
    if (!*folder)
        return (TreeRange){all, all + tree->files->len};
    g_autofree char *first = g_strconcat(folder, "/", NULL),
                    *after = g_strconcat(folder, "0", NULL);
    return (TreeRange){lower_bound(tree, first), lower_bound(tree, after)};
}

const TreeFile *tree_find(const Tree *tree, const char *path)
{
    const TreeFile *file = lower_bound(tree, path);
    return file < tree_below(tree, "").end && text_equal(file->path, path) && !file->is_ignored
               ? file
               : NULL;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(path_name(*(char *const *)a), path_name(*(char *const *)b));
}

GPtrArray *tree_ending_in(Tree *tree, const char *tail)
{
    if (!tree->by_name) {
        tree->by_name = g_ptr_array_new();
        TreeRange all = tree_below(tree, "");
        for (const TreeFile *file = all.first; file < all.end; file++)
            if (!file->is_ignored && !file->is_installed && !file->is_alias)
                g_ptr_array_add(tree->by_name, file->path);
        g_ptr_array_sort(tree->by_name, compare_names);
    }
    GPtrArray *found = g_ptr_array_new();
    char **paths = (char **)tree->by_name->pdata;
    char **at =
        paths ? bsearch(&tail, paths, tree->by_name->len, sizeof *paths, compare_names) : NULL;
    while (at && at > paths && compare_names(at - 1, &tail) == 0)
        at--;
    g_autofree char *ending = g_strconcat("/", tail, NULL);
    for (; at && at < paths + tree->by_name->len && compare_names(at, &tail) == 0; at++)
        if (text_equal(*at, tail) || g_str_has_suffix(*at, ending))
            g_ptr_array_add(found, *at);
    return found;
}

/* A client follows a link to its own folder, or to a part of a plugin. */
static gboolean is_followed(const char *link)
{
    return *link == '.' || strstr(link, "/.") ||
           word_is_in(path_name(link), "agents commands hooks rules bin");
}

static void add_aliases(const Tree *tree, const TreeFile *link, int depth, GArray *aliases)
{
    g_autofree char *real =
        link->is_link && is_followed(link->path) ? tree_resolve(tree, link->path) : NULL;
    TreeRange range = real ? tree_below(tree, real) : (TreeRange){0};
    if (range.first != range.end && (depth >= MAX_LINK_DEPTH || aliases->len > MAX_ALIASES)) {
        gaps_add(tree->gaps, link->path, "its links lead to too many others");
        return;
    }
    for (const TreeFile *file = range.first; file != range.end; file++) {
        TreeFile alias = *file;
        alias.path = path_join(link->path, file->path + strlen(real) + (*real != '\0'));
        alias.is_alias = TRUE;
        alias.is_installed = FALSE;
        alias.is_ignored |= link->is_ignored;
        g_array_append_val(aliases, alias);
        add_aliases(tree, &alias, depth + 1, aliases);
    }
}

/* A link could otherwise hide something in a folder of packages. One that leads out of the project
 * could hide anything. */
static void walk_link_target(Tree *tree, const char *link, json_t *walked)
{
    g_autofree char *place = g_build_filename(tree->root, link, NULL);
    g_autofree char *real = tree_resolve(tree, link);
    if (!g_file_test(place, G_FILE_TEST_IS_DIR))
        return;
    if (!real)
        gaps_add(tree->gaps, link, "it is a link to a folder outside the project");
    else if ((strstr(real, "node_modules") || strstr(real, "site-packages")) &&
             !json_object_get(walked, real) &&
             json_object_set_new_nocheck(walked, real, json_true()) == 0)
        walk_folder((Walk){tree, .checkout_folder = ""}, real);
}

/* What a link has led to is listed twice if it was committed, and then counts as the project's. */
static void sort_files(Tree *tree)
{
    g_array_sort(tree->files, compare_files);
    for (guint i = tree->files->len; i-- > 1;)
        if (compare_files(&g_array_index(tree->files, TreeFile, i - 1),
                          &g_array_index(tree->files, TreeFile, i)) == 0)
            g_array_remove_index(tree->files, i - 1);
}

static void follow_links(Tree *tree)
{
    g_autoptr(json_t) walked = json_object();
    for (guint i = 0; i < tree->files->len; i++) {
        const TreeFile *file = &g_array_index(tree->files, TreeFile, i);
        if (file->is_link && !file->is_installed && !file->is_ignored)
            walk_link_target(tree, file->path, walked);
    }
    sort_files(tree);
    g_autoptr(GArray) aliases = g_array_new(FALSE, FALSE, sizeof(TreeFile));
    TreeRange all = tree_below(tree, "");
    for (const TreeFile *file = all.first; file < all.end; file++)
        if (!file->is_installed)
            add_aliases(tree, file, 0, aliases);
    g_array_append_vals(tree->files, aliases->data, aliases->len);
    if (aliases->len > 0)
        sort_files(tree);
}

static void file_clear(gpointer data)
{
    g_free(((TreeFile *)data)->path);
}

Tree *tree_new(const char *folder, GError **error)
{
    g_autofree char *root = realpath(folder, NULL);
    if (!root || !g_file_test(root, G_FILE_TEST_IS_DIR))
        return fail_null(error, ERROR_INPUT, "%s is not a folder", folder);
    Tree *tree = g_new(Tree, 1);
    *tree =
        (Tree){.files = g_array_sized_new(FALSE, FALSE, sizeof(TreeFile), 1), .gaps = gaps_new()};
    tree->root = g_steal_pointer(&root);
    g_array_set_clear_func(tree->files, file_clear);
    return tree;
}

static void add_part(Tree *tree, const char *path)
{
    g_autofree char *place = g_build_filename(tree->root, path, NULL);
    g_autofree char *real = realpath(place, NULL);
    if (!real)
        return;
    if (g_file_test(real, G_FILE_TEST_IS_DIR))
        walk_folder((Walk){tree, .checkout_folder = ""}, path);
    else
        g_array_append_vals(tree->files,
                            &(TreeFile){g_strdup(path), !g_file_test(real, G_FILE_TEST_IS_REGULAR)},
                            1);
}

Tree *tree_read_parts(const char *folder, const GPtrArray *parts, GError **error)
{
    Tree *tree = tree_new(folder, error);
    if (!tree)
        return NULL;
    for (guint i = 0; i < parts->len; i++)
        add_part(tree, parts->pdata[i]);
    sort_files(tree);
    return tree;
}

void tree_list(Tree *tree)
{
    tree->checkout = checkout_open(tree->root);
    walk_folder((Walk){tree, tree->checkout, .checkout_folder = ""}, "");
    follow_links(tree);
}

void tree_free(Tree *tree)
{
    if (!tree)
        return;
    g_free(tree->root);
    checkout_free(tree->checkout);
    g_array_unref(tree->files);
    g_clear_pointer(&tree->by_name, g_ptr_array_unref);
    g_ptr_array_unref(tree->gaps);
    g_clear_pointer(&tree->home_places, g_array_unref);
    g_free(tree);
}
