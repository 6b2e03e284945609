#include "app/gate/file_sets.h"

#include "base/file.h"
#include "base/text.h"
#include "formats/project/client_files.h"
#include "formats/project/document.h"
#include "formats/project/lock_file.h"
#include "formats/skills/content.h"
#include "formats/skills/member.h"

#include <string.h>
#include <sys/stat.h>

/* Of a set, in memory at once. */
#define MAX_SCANNED_BYTES (4 * MEBIBYTE)
#define UNRUN_ENDINGS                                                                              \
    ".md .mdx .mdc .markdown .rst .adoc .png .jpg .jpeg .gif .webp .svg .ico .pdf .mp3 .mp4 .mov " \
    ".webm .wav .woff .woff2 .ttf .otf"

static FileSet *set_with_key(Project *project, const char *key, gboolean *is_new)
{
    FileSet *set = g_tree_lookup(project->file_sets, key);
    *is_new = !set;
    if (!set) {
        set = g_new(FileSet, 1);
        *set = (FileSet){
            .paths = g_ptr_array_new(), .digests = digests_new(), .bundles = g_ptr_array_new()};
        g_tree_insert(project->file_sets, g_strdup(key), set);
    }
    return set;
}

/* A folder's tests are pinned with it, but hold attacks as their inputs, and no client runs them.
 */
static gboolean is_scanned_with_folder(const char *path, const char *folder)
{
    g_autofree char *inner = g_strconcat("/", path + strlen(folder), NULL);
    static const char *const signs[] = {"/test/", "/tests/", "/__tests__/", "/fixtures/", "/evals/",
                                        "/test_", ".test.",  ".spec.",      "_test."};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (strstr(inner, signs[i]))
            return FALSE;
    return word_names_script(path) || !strchr(path_name(path), '.');
}

static gboolean is_bundle(const Project *project, const char *path)
{
    g_autofree char *place =
        word_names_script(path) ? g_build_filename(project->tree->root, path, NULL) : NULL;
    struct stat status;
    return place && stat(place, &status) == 0 && (size_t)status.st_size > MAX_FOLLOWED_BYTES;
}

/* A bundle takes long to scan, and many sets may hold it. */
static void set_bundles_apart(Project *project, FileSet *set)
{
    for (guint i = 0; !set->is_data && i < set->paths->len; i++) {
        const char *path = set->paths->pdata[i];
        if ((set->folder && !is_scanned_with_folder(path, set->folder)) ||
            !is_bundle(project, path))
            continue;
        g_autofree char *key = g_strconcat("/", path, NULL);
        gboolean is_new;
        FileSet *bundle = set_with_key(project, key, &is_new);
        bundle->is_bundle = TRUE;
        if (is_new)
            g_ptr_array_add(bundle->paths, (char *)path);
        g_ptr_array_add(set->bundles, bundle);
    }
}

static gboolean is_scanned_in(const FileSet *set, const char *path)
{
    for (guint i = 0; i < set->bundles->len; i++)
        if (((const FileSet *)set->bundles->pdata[i])->paths->pdata[0] == path)
            return FALSE;
    return set->folder ? is_scanned_with_folder(path, set->folder) : !set->is_data;
}

static void add_listed(Project *project, Use *use, GTree *paths, gboolean is_data)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    g_autoptr(Hasher) hasher = hasher_new();
    for (GTreeNode *node = g_tree_node_first(paths); node; node = g_tree_node_next(node)) {
        const TreeFile *file = tree_find(project->tree, g_tree_node_key(node));
        if (!file)
            continue;
        g_ptr_array_add(own, file->path);
        hasher_add(hasher, file->path, strlen(file->path) + 1);
    }
    if (own->len == 0)
        return;
    hasher_add(hasher, &is_data, sizeof is_data);
    gboolean is_new;
    FileSet *set = set_with_key(project, hasher_finish(hasher).hex, &is_new);
    if (is_new) {
        g_ptr_array_extend(set->paths, own, NULL, NULL);
        set->is_data = is_data;
        set_bundles_apart(project, set);
    }
    g_ptr_array_add(use->file_sets, set);
}

void use_add_files(Project *project, Use *use, GTree *paths)
{
    add_listed(project, use, paths, FALSE);
}

void use_add_data(Project *project, Use *use, GTree *paths)
{
    add_listed(project, use, paths, TRUE);
}

/* A digest would make a new key a change, and could give a short one away. */
static gboolean may_hold_secrets(const char *path)
{
    size_t unused;
    const ClientFile *row = client_file_of(path, &unused);
    return document_syntax_of(path) == DOCUMENT_ASSIGNMENTS ||
           (row && !row->is_common && row->holds <= HOLDS_COMMAND) ||
           (row && row->holds == HOLDS_SERVERS);
}

static gboolean is_in_skill(const Project *project, const char *path, const char *folder)
{
    g_autofree char *parent = path_parent(path);
    g_autofree char *manifest = project_nearest(project, parent, "SKILL.md");
    return manifest && strlen(manifest) > strlen(folder) + strlen("/SKILL.md") &&
           !project_excludes(project, manifest);
}

static gboolean belongs_to_folder_pin(const Project *project, const TreeFile *file,
                                      const char *folder)
{
    const char *name = path_name(file->path);
    g_autofree char *ending = g_ascii_strdown(strrchr(name, '.') ? strrchr(name, '.') : "", -1);
    return !file->is_ignored && !file->is_alias && !word_is_in(ending, UNRUN_ENDINGS) &&
           !word_is_in(name, LOCK_FILE " assay-policy.ini LICENSE NOTICE CODEOWNERS .gitignore") &&
           !g_str_has_suffix(name, ".sarif") && !may_hold_secrets(file->path) &&
           !is_in_skill(project, file->path, folder);
}

gboolean use_add_folder(Project *project, Use *use, const char *folder)
{
    for (guint i = 0; i < use->file_sets->len; i++) {
        const FileSet *set = use->file_sets->pdata[i];
        if (set->folder &&
            (text_equal(set->folder, folder) ||
             (path_is_below(folder, set->folder) && !is_in_skill(project, folder, set->folder))))
            return FALSE;
    }
    g_autofree char *key = g_strconcat(folder, "/", NULL);
    gboolean is_new;
    FileSet *set = set_with_key(project, key, &is_new);
    TreeRange range = tree_below(project->tree, folder);
    if (is_new)
        set->folder = g_strdup(folder);
    for (const TreeFile *file = range.first; is_new && file < range.end; file++)
        if (belongs_to_folder_pin(project, file, folder))
            g_ptr_array_add(set->paths, file->path);
    if (is_new)
        set_bundles_apart(project, set);
    g_ptr_array_add(use->file_sets, set);
    for (const TreeFile *file = range.first; file < range.end; file++) {
        g_autofree char *real =
            file->is_link && !file->is_alias ? tree_resolve(project->tree, file->path) : NULL;
        if (real && tree_below(project->tree, real).first != tree_below(project->tree, real).end &&
            !path_is_below(folder, real))
            use_add_folder(project, use, real);
    }
    return TRUE;
}

GBytes *project_file_content(const Project *project, const char *path)
{
    g_autofree char *place = tree_place(project->tree, path, NULL);
    g_autoptr(GBytes) bytes = place ? file_read(place, SKILL_MAX_FILE_BYTES, NULL) : NULL;
    if (!bytes)
        return NULL;
    gboolean is_text =
        content_kind(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) == CONTENT_TEXT;
    return is_text ? content_without_crlf(bytes) : g_steal_pointer(&bytes);
}

/* Of what is too large to hold, or is a link that leads to no file of the project's. */
static char *digest_of_other(const Project *project, const char *path)
{
    g_autofree char *place = tree_place(project->tree, path, NULL);
    g_autofree char *own = g_build_filename(project->tree->root, path, NULL);
    g_autofree char *target = place ? NULL : g_file_read_link(own, NULL);
    g_autoptr(FILE) file = place ? fopen(place, "rbe") : NULL;
    if (!file)
        return target ? g_strconcat("link ", digest_text(target).hex, NULL) : NULL;
    g_autoptr(Hasher) hasher = hasher_new();
    char buffer[BUFSIZ];
    for (size_t got; (got = fread(buffer, 1, sizeof buffer, file)) > 0;)
        hasher_add(hasher, buffer, got);
    return ferror(file) ? NULL : g_strdup(hasher_finish(hasher).hex);
}

static void scan_waiting(FileSet *set, const Project *project, GPtrArray *files)
{
    g_autoptr(SkillScan) scan =
        files->len ? analysis_scan_files(project->analysis, set->folder ? set->folder : "", files)
                   : NULL;
    if (!scan)
        return;
    g_ptr_array_extend_and_steal(set->scan->findings, g_steal_pointer(&scan->findings));
    scan->findings = findings_new();
    gaps_add_all(set->scan->gaps, scan->gaps);
    behaviour_add_all(set->scan->behaviour, scan->behaviour);
    g_ptr_array_set_size(files, 0);
}

void file_set_read(FileSet *set, const Project *project)
{
    set->scan = skill_scan_new();
    g_autoptr(GPtrArray) files = skill_files_new();
    g_autoptr(Hasher) hasher = hasher_new();
    size_t waiting_bytes = 0;
    for (guint i = 0; i < set->paths->len; i++) {
        const char *path = set->paths->pdata[i];
        g_autoptr(GBytes) bytes = project_file_content(project, path);
        gboolean is_scanned = is_scanned_in(set, path);
        char *digest =
            !bytes ? digest_of_other(project, path)
            : is_scanned
                ? g_strdup(skill_files_add(files, path, bytes)->digest.hex)
                : g_strdup(
                      digest_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)).hex);
        gboolean leads_away = !set->folder && digest && g_str_has_prefix(digest, "link ");
        if ((!digest || leads_away) && !set->unread)
            set->unread =
                g_strdup_printf("%s: it cannot be read, or leads outside the project", path);
        if (!bytes && is_scanned && word_names_script(path))
            gaps_add_too_large(set->scan->gaps, path);
        if (!digest)
            continue;
        hasher_add(hasher, path, strlen(path) + 1);
        hasher_add(hasher, digest, strlen(digest) + 1);
        g_tree_insert(set->digests, path_as_key(path), digest);
        waiting_bytes += bytes && is_scanned ? g_bytes_get_size(bytes) : 0;
        if (waiting_bytes > MAX_SCANNED_BYTES) {
            scan_waiting(set, project, files);
            waiting_bytes = 0;
        }
    }
    scan_waiting(set, project, files);
    set->digest = hasher_finish(hasher);
}
