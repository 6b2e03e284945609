/* The walk through a folder. It lists files and reads none. */
#include "base/text.h"
#include "formats/skills/member.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

typedef struct {
    SkillSearch *search;
    const char *root;
    GPtrArray *enclosing; /* the skills whose folders hold the present one */
    gboolean is_package;
    gboolean follows_skills; /* that are links in the folder that was named */
} Walk;

static void walk_folder(Walk *walk, int parent, const char *name, const char *path, int depth);

/* The gap belongs to each enclosing skill, or else to the search. */
static void add_gap(Walk *walk, const char *path, const char *reason)
{
    for (guint i = 0; i < walk->enclosing->len; i++) {
        SkillSource *source = walk->enclosing->pdata[i];
        gaps_add(source->gaps, source_inner_path(source, path), "%s", reason);
    }
    if (walk->enclosing->len == 0) {
        g_autofree char *shown = g_build_filename(walk->root, path, NULL);
        gaps_add(walk->search->gaps, shown, "%s", reason);
    }
}

static void add_unreadable(Walk *walk, const char *path)
{
    g_autofree char *reason = g_strconcat("it cannot be read: ", g_strerror(errno), NULL);
    add_gap(walk, path, reason);
}

static void add_member(Walk *walk, const char *path, Member member)
{
    for (guint i = 0; i < walk->enclosing->len; i++) {
        SkillSource *source = walk->enclosing->pdata[i];
        g_autofree char *inner = g_strdup(source_inner_path(source, path));
        member.path = inner;
        source_add(source, &member);
    }
}

static gboolean has_manifest(int folder, const char *name)
{
    g_autofree char *manifest = g_build_filename(name, "SKILL.md", NULL);
    return faccessat(folder, manifest, F_OK, 0) == 0;
}

/* Only these are followed, so that a stranger's link cannot send the search over a whole disk. */
static gboolean holds_skills(DIR *folder)
{
    gboolean is_found = has_manifest(dirfd(folder), ".");
    for (const struct dirent *entry; !is_found && (entry = readdir(folder));)
        is_found = *entry->d_name != '.' && has_manifest(dirfd(folder), entry->d_name);
    return is_found;
}

/* Installers link either a skill's folder or its SKILL.md into the folder of skills. */
static gboolean follow_link(Walk *walk, const char *name, const char *path, int depth)
{
    g_autofree char *location = g_build_filename(walk->root, path, NULL);
    g_autofree char *real = realpath(location, NULL);
    struct stat status;
    if (!real || stat(real, &status) != 0)
        return FALSE;
    if (depth == 1 && is_manifest_name(name) && S_ISREG(status.st_mode) &&
        g_str_has_suffix(real, ".md")) {
        add_member(walk, path, (Member){.location = real, .size = (size_t)status.st_size});
        return TRUE;
    }
    g_autoptr(DIR) folder = depth == 0 && !walk->enclosing->len ? opendir(real) : NULL;
    if (!folder || !holds_skills(folder))
        return FALSE;
    walk_folder(walk, dirfd(folder), ".", path, depth + 1);
    return TRUE;
}

static void visit_link(Walk *walk, int folder, const char *name, const char *path, int depth)
{
    char target[PATH_MAX];
    ssize_t length = readlinkat(folder, name, target, sizeof target - 1);
    if (length < 0) {
        add_unreadable(walk, path);
        return;
    }
    target[length] = '\0';

    if (walk->follows_skills && depth <= 1 &&
        (depth == 1 ? walk->enclosing->len == 1 : link_leaves(path, target)) &&
        follow_link(walk, name, path, depth))
        return;
    struct stat status;
    if (walk->enclosing->len) {
        g_autoptr(GBytes) bytes = g_bytes_new(target, (size_t)length);
        add_member(walk, path, (Member){.bytes = bytes, .size = (size_t)length, .is_link = TRUE});
    } else if (link_leaves(path, target) && fstatat(folder, name, &status, 0) == 0 &&
               S_ISDIR(status.st_mode)) {
        add_gap(walk, path, "it is a link to a folder outside the search; name it to scan it");
    }
}

static gboolean is_outside_package(const char *name)
{
    static const char *const installed[] = {"node_modules", ".venv", "venv",
                                            "__pycache__",  ".tox",  ".mypy_cache"};
    return is_inert_name(name) || text_position(name, installed, G_N_ELEMENTS(installed)) >= 0;
}

static void visit(Walk *walk, int folder, const char *name, const char *path, int depth)
{
    struct stat status;
    if (walk->is_package && is_outside_package(name))
        return;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        add_unreadable(walk, path);
    } else if (S_ISDIR(status.st_mode)) {
        /* Packages hold no skills of the project's own, but within a skill they are its code. */
        if (walk->enclosing->len || !text_equal(name, "node_modules"))
            walk_folder(walk, folder, name, path, depth + 1);
    } else if (S_ISLNK(status.st_mode)) {
        visit_link(walk, folder, name, path, depth);
    } else if (S_ISREG(status.st_mode)) {
        g_autofree char *location = g_build_filename(walk->root, path, NULL);
        add_member(walk, path,
                   (Member){.location = location,
                            .size = (size_t)status.st_size,
                            .is_executable = (status.st_mode & S_IXUSR) != 0});
    } else if (walk->enclosing->len) {
        add_gap(walk, path, "it is not a regular file");
    }
}

static GPtrArray *list_names(DIR *folder, gboolean *is_skill)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (text_equal(name, ".") || text_equal(name, "..") || is_housekeeping_name(name))
            continue;
        *is_skill |= is_manifest_name(name) && entry->d_type != DT_DIR;
        g_ptr_array_add(names, g_strdup(name));
    }
    g_ptr_array_sort(names, text_compare_items);
    return names;
}

static DIR *open_folder(int parent, const char *name)
{
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!folder && descriptor >= 0)
        close(descriptor);
    return folder;
}

static void walk_folder(Walk *walk, int parent, const char *name, const char *path, int depth)
{
    if (depth > SEARCH_MAX_DEPTH) {
        add_gap(walk, path, TOO_DEEP);
        return;
    }
    g_autoptr(DIR) folder = open_folder(parent, name);
    if (!folder) {
        add_unreadable(walk, path);
        return;
    }

    gboolean is_skill = FALSE;
    g_autoptr(GPtrArray) names = list_names(folder, &is_skill);
    is_skill &= !walk->is_package;
    if (is_skill)
        g_ptr_array_add(walk->enclosing, skill_search_add(walk->search, walk->root, path));
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *below = g_build_filename(path, names->pdata[i], NULL);
        visit(walk, dirfd(folder), names->pdata[i], below, depth);
    }
    if (is_skill)
        g_ptr_array_remove_index(walk->enclosing, walk->enclosing->len - 1);
}

void search_folder(SkillSearch *search, int descriptor, const char *path, gboolean follows_skills)
{
    g_autofree char *root = g_strdup(path);
    for (size_t end = strlen(root); end > 1 && root[end - 1] == '/'; end--)
        root[end - 1] = '\0';
    g_autoptr(GPtrArray) enclosing = g_ptr_array_new();
    walk_folder(&(Walk){search, root, enclosing, .follows_skills = follows_skills}, descriptor, ".",
                "", 0);
}

SkillSearch *package_search_folder(const char *path, GError **error)
{
    g_autoptr(DIR) folder = opendir(path);
    if (!folder)
        return fail_null(error, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
    SkillSearch *search = skill_search_new();
    SkillSource *whole = skill_search_add(search, path, "");
    whole->is_package = TRUE;
    g_autoptr(GPtrArray) enclosing = g_ptr_array_new();
    g_ptr_array_add(enclosing, whole);
    walk_folder(&(Walk){search, path, enclosing, TRUE}, dirfd(folder), ".", "", 0);
    return search;
}
