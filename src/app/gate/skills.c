#include "app/gate/skills.h"

#include "app/gate/helpers.h"
#include "base/text.h"
#include "formats/project/lock_file.h"
#include "formats/skills/member.h"

#include <string.h>
#include <sys/stat.h>

typedef struct {
    const TreeFile *manifest;
    char *name;
    Digest digest;
    GTree *files;
    SkillScan *scan; /* NULL until it is read */
    char *unread;
} SkillReading;

struct SkillsAhead {
    const Project *project;
    GArray *readings; /* of SkillReading, by path */
    gint next;
    Helpers helpers;
};

static void skill_reading_clear(SkillReading *reading)
{
    g_free(reading->name);
    g_clear_pointer(&reading->files, g_tree_unref);
    g_clear_pointer(&reading->scan, skill_scan_free);
    g_free(reading->unread);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkillReading, skill_reading_clear)

static void add_members(const Tree *tree, SkillSource *source, const char *folder,
                        const char *prefix, gboolean with_ignored, int depth);

static void add_regular(const Tree *tree, SkillSource *source, const char *path, const char *inner)
{
    g_autofree char *place = g_build_filename(tree->root, path, NULL);
    struct stat status;
    if (lstat(place, &status) != 0 || !S_ISREG(status.st_mode))
        gaps_add(source->gaps, inner, "it is not a regular file");
    else
        source_add(source, &(Member){(char *)inner, place, .size = (size_t)status.st_size,
                                     .is_executable = (status.st_mode & S_IXUSR) != 0});
}

/* What a link brings in from elsewhere in the project is part of the skill. */
static void add_link(const Tree *tree, SkillSource *source, const char *path, const char *inner,
                     int depth)
{
    g_autofree char *place = g_build_filename(tree->root, path, NULL);
    g_autofree char *target = g_file_read_link(place, NULL);
    g_autofree char *real = target && depth < MAX_LINK_DEPTH && link_leaves(inner, target)
                                ? tree_resolve(tree, path)
                                : NULL;
    g_autoptr(GBytes) bytes = target ? g_bytes_new(target, strlen(target)) : NULL;
    if (real && tree_find(tree, real))
        add_regular(tree, source, real, inner);
    else if (real && !path_is_below(path, real) && g_file_test(place, G_FILE_TEST_IS_DIR))
        add_members(tree, source, real, inner, FALSE, depth + 1);
    else if (bytes)
        source_add(source, &(Member){(char *)inner, .bytes = bytes, .size = strlen(target),
                                     .is_link = TRUE});
    else
        add_regular(tree, source, path, inner);
}

static void add_members(const Tree *tree, SkillSource *source, const char *folder,
                        const char *prefix, gboolean with_ignored, int depth)
{
    TreeRange range = tree_below(tree, folder);
    for (const TreeFile *file = range.first; file < range.end; file++) {
        /* A project that is itself a skill holds the lock, which cannot pin itself. */
        if (file->is_alias || (file->is_ignored && !with_ignored) ||
            text_equal(file->path, LOCK_FILE))
            continue;
        g_autofree char *inner = path_join(prefix, file->path + strlen(folder) + (*folder != '\0'));
        if (file->is_link)
            add_link(tree, source, file->path, inner, depth);
        else
            add_regular(tree, source, file->path, inner);
    }
}

static void read_skill(SkillReading *reading, const Project *project)
{
    const Tree *tree = project->tree;
    g_autofree char *folder = path_parent(reading->manifest->path);
    g_autoptr(SkillSearch) search = skill_search_new();
    SkillSource *source = skill_search_add(search, tree->root, folder);
    source->encoding = project->app->encoding;
    add_members(tree, source, folder, "", reading->manifest->is_ignored, 0);
    g_autoptr(Skill) skill = skill_read_files(source);
    gboolean has_link = FALSE;
    reading->files = digests_new();
    for (guint i = 0; i < skill->files->len; i++) {
        const SkillFile *file = skill->files->pdata[i];
        has_link |= file->kind == CONTENT_LINK;
        g_tree_insert(
            reading->files, path_as_key(file->path),
            g_strconcat(file->kind == CONTENT_LINK ? "link " : "", file->digest.hex, NULL));
    }
    reading->digest = skill->digest;
    reading->scan = analysis_scan_skill(project->analysis, skill, source);
    reading->name = g_strdup(skill->name);
    /* What lies behind a link, or was not read, can change without changing the pin. */
    if (!skill_scan_is_complete(reading->scan) && (has_link || skill->gaps->len > 0)) {
        const Gap *gap = (skill->gaps->len > 0 ? skill->gaps : reading->scan->gaps)->pdata[0];
        reading->unread = g_strdup_printf("%s: %s", gap->file, gap->reason);
    }
}

static void *read_ahead(void *data)
{
    SkillsAhead *ahead = data;
    for (guint i; (i = (guint)g_atomic_int_add(&ahead->next, 1)) < ahead->readings->len;)
        read_skill(&g_array_index(ahead->readings, SkillReading, i), ahead->project);
    return NULL;
}

SkillsAhead *skills_ahead_start(const Project *project)
{
    SkillsAhead *ahead = g_new(SkillsAhead, 1);
    *ahead = (SkillsAhead){project, g_array_new(FALSE, FALSE, sizeof(SkillReading))};
    g_array_set_clear_func(ahead->readings, (GDestroyNotify)skill_reading_clear);
    TreeRange all = tree_below(project->tree, "");
    for (const TreeFile *file = all.first; file < all.end; file++)
        if (project_has_skill_at(project, file))
            g_array_append_vals(ahead->readings, &(SkillReading){file}, 1);
    ahead->helpers = helpers_start(read_ahead, ahead, ahead->readings->len);
    return ahead;
}

void skills_ahead_stop(SkillsAhead *ahead)
{
    g_atomic_int_set(&ahead->next, (gint)ahead->readings->len);
    helpers_join(&ahead->helpers);
}

void skills_ahead_free(SkillsAhead *ahead)
{
    skills_ahead_stop(ahead);
    g_array_unref(ahead->readings);
    g_free(ahead);
}

static int compare_to_path(const void *path, const void *reading)
{
    return strcmp(path, ((const SkillReading *)reading)->manifest->path);
}

void use_read_skill(Use *use, const Project *project, const SkillsAhead *ahead)
{
    g_auto(SkillReading) own = {&(TreeFile){use->file, .is_ignored = use->is_ignored}};
    const SkillReading *reading = ahead && ahead->readings->len > 0
                                      ? bsearch(use->file, ahead->readings->data,
                                                ahead->readings->len, sizeof own, compare_to_path)
                                      : NULL;
    if (!reading || !reading->scan) {
        read_skill(&own, project);
        reading = &own;
    }
    g_tree_unref(use->pin->files);
    use->pin->files = g_tree_ref(reading->files);
    use->pin->digest = g_strdup(reading->digest.hex);
    g_free(use->name);
    use->name = g_strdup(reading->name);
    use_add_target(use, TARGET_OWN, reading->digest.hex, NULL);
    use_add_scan(use, reading->scan);
    if (!use->unread)
        use->unread = g_strdup(reading->unread);
}
