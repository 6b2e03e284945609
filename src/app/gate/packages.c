#include "app/gate/packages.h"

#include "app/gate/fetching.h"
#include "app/gate/file_sets.h"
#include "app/gate/patches.h"
#include "base/resource.h"
#include "base/text.h"
#include "base/text_map.h"
#include "formats/project/client_files.h"
#include "formats/project/document.h"
#include "formats/project/installed.h"

#include <string.h>

static const char *const manifest_names[] = {"pyproject.toml", "Pipfile", "requirements.txt",
                                             "package.json"};

/* Borrowed. All workspaces share one reading. */
static const GArray *installed_by(Project *project, const char *path, const InstalledFile *kind,
                                  gboolean *is_unread)
{
    GTreeNode *known = g_tree_lookup_node(project->installed, path);
    GArray *copies = known ? g_tree_node_value(known) : NULL;
    *is_unread |= known && !copies;
    if (known || !tree_find(project->tree, path) || project_excludes(project, path))
        return copies;
    g_autoptr(GError) error = NULL;
    g_autofree char *text = project_read_text(project, path, &error);
    copies = text ? installed_read(kind, text, &error) : NULL;
    if (!copies)
        gaps_add(project->gaps, path, "%s", error->message);
    *is_unread |= !copies;
    g_tree_insert(project->installed, g_strdup(path), copies);
    return copies;
}

/* npm gives a workspace the nearest copy at or above it. The others' copies all count. */
static void add_copies(GPtrArray *found, const GArray *copies, const char *name,
                       const char *workspace)
{
    InstalledCopy *nearest = NULL;
    for (guint i = copies ? installed_find(copies, name) : 0; copies && i < copies->len; i++) {
        InstalledCopy *copy = &g_array_index(copies, InstalledCopy, i);
        if (!text_equal(copy->name, name))
            break;
        if (!copy->folder)
            g_ptr_array_add(found, copy);
        else if (g_str_has_prefix(workspace, copy->folder) &&
                 (!nearest || strlen(copy->folder) > strlen(nearest->folder)))
            nearest = copy;
    }
    if (nearest)
        g_ptr_array_add(found, nearest);
}

/* By the lock files beside or above the manifest. The caller unrefs the list alone. */
static GPtrArray *installed_copies(Project *project, const char *manifest, PinnedPackage *pinned)
{
    const Package *package = pinned->package;
    GPtrArray *found = g_ptr_array_new();
    /* pip reads no lock file. */
    for (size_t length = word_is_in(strrchr(manifest, '.'), ".txt .in") ? 0 : strlen(manifest);
         length-- > 0 && found->len == 0;) {
        if (length > 0 && manifest[length - 1] != '/')
            continue;
        for (const InstalledFile *kind = installed_files; kind->name; kind++) {
            g_autofree char *path =
                kind->ecosystem == package->ecosystem
                    ? g_strdup_printf("%.*s%s", (int)length, manifest, kind->name)
                    : NULL;
            if (path)
                add_copies(found, installed_by(project, path, kind, &pinned->lock_is_unread),
                           package->name, manifest + length);
        }
    }
    return found;
}

static char *masked(Project *project, const char *text)
{
    /* A version alone, the usual case, is spared the patterns. */
    return text && strpbrk(text, "/:") ? secrets_mask_text(project->secrets, text) : g_strdup(text);
}

/* The texts at `offset` within the items, each once and in order; NULL when no item has one. */
static char *joined_members(const GPtrArray *items, size_t offset, Project *masking)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < items->len; i++) {
        const char *value = G_STRUCT_MEMBER(const char *, items->pdata[i], offset);
        g_autofree char *shown =
            value && masking ? masked(masking, *value ? value : "*") : g_strdup(value);
        if (shown && !g_ptr_array_find_with_equal_func(values, shown, g_str_equal, NULL))
            g_ptr_array_add(values, g_steal_pointer(&shown));
    }
    g_ptr_array_sort(values, text_compare_items);
    g_ptr_array_add(values, NULL);
    return values->len > 1 ? g_strjoinv("; ", (char **)values->pdata) : NULL;
}

static gboolean has_package(const Pin *pin, const Package *package)
{
    for (guint i = 0; i < pin->packages->len; i++) {
        const Package *each = ((const PinnedPackage *)pin->packages->pdata[i])->package;
        if (each->ecosystem == package->ecosystem && text_equal(each->name, package->name) &&
            text_equal(each->version, package->version) &&
            text_equal(each->registry, package->registry))
            return TRUE;
    }
    return FALSE;
}

/* Takes `package`. NULL when the pin has it already. */
static PinnedPackage *add_package(Use *use, Package *package)
{
    g_autoptr(Package) owned = package;
    use->runs_unseen = TRUE;
    return has_package(use->pin, package) ? NULL
                                          : pin_add_package(use->pin, g_steal_pointer(&owned));
}

/* A server chooses which of its packages is itself once it has them all. */
static TargetRole role_of_next(const Use *use)
{
    gboolean is_first = use->pin->packages->len == 1 && !use_own_target(use);
    return is_first && use->kind == ITEM_PACKAGE ? TARGET_OWN : TARGET_PART;
}

/* pnpm's "catalog:" and "catalog:NAME". NULL when there is none. */
static char *version_in_catalog(Project *project, const Package *package, const char *folder)
{
    g_autofree char *path = project_nearest(project, folder, "pnpm-workspace.yaml");
    g_autofree char *text = path ? project_read_text(project, path, NULL) : NULL;
    g_autoptr(json_t) workspace = text ? document_parse(DOCUMENT_YAML, text, NULL) : NULL;
    const char *name = package->version + strlen("catalog:");
    const json_t *catalog = member_get(member_get(workspace, "catalogs"), *name ? name : "default");
    return masked(project,
                  member_text(catalog ? catalog : member_get(workspace, "catalog"), package->name));
}

/* A manifest may name a package several times, in any order. */
static void pin_declared(Project *project, Use *use, const char *manifest,
                         const GPtrArray *declarations, const char *index)
{
    const Package *first = declarations->pdata[0];
    g_autofree char *folder = path_parent(manifest);
    g_autofree char *version = joined_members(declarations, offsetof(Package, version), project);
    Package *package = package_new(first->ecosystem, first->name, version);
    package->extras = joined_members(declarations, offsetof(Package, extras), NULL);
    /* Python's manifests name the public index as readily as another. */
    g_autofree char *registry = project_registry_for(project, use, package, folder);
    if (package->ecosystem == PACKAGE_NPM)
        package->registry = g_steal_pointer(&registry);
    PinnedPackage *pinned = add_package(use, package);
    if (!pinned)
        return;
    g_autoptr(GPtrArray) copies = installed_copies(project, manifest, pinned);
    if (pinned->lock_is_unread && !use->unread)
        use->unread = g_strdup("the lock file that says what is installed cannot be read");
    pinned->index = masked(project, index ? index : registry);
    pinned->installed = joined_members(copies, offsetof(InstalledCopy, version), project);
    if (!pinned->installed && g_str_has_prefix(package->version, "catalog:"))
        pinned->installed = version_in_catalog(project, package, folder);
    pinned->integrity = joined_members(copies, offsetof(InstalledCopy, integrity), NULL);
    if (pinned->integrity && strstr(pinned->integrity, "://")) {
        g_autofree char *address = pinned->integrity;
        pinned->integrity = masked(project, address);
    }
    use_add_package_targets(use, pinned, role_of_next(use));
    if (package->ecosystem == PACKAGE_NPM)
        use_pin_patches(project, use, package->name);
}

/* A manifest's packages with those of the files that it includes, by name. */
typedef struct {
    GTree *by_name; /* lists that borrow each Package */
    GTree *seen;
    GString *index;
} Declared;

static void declared_clear(Declared *declared)
{
    g_tree_unref(declared->by_name);
    g_tree_unref(declared->seen);
    g_string_free(declared->index, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Declared, declared_clear)

static void gather(Project *project, const char *path, Declared *declared)
{
    const Manifest *manifest =
        g_tree_lookup_node(declared->seen, path) ? NULL : project_manifest(project, path);
    if (!manifest)
        return;
    g_tree_insert(declared->seen, g_strdup(path), NULL);
    for (guint i = 0; i < manifest->packages->len; i++) {
        Package *package = manifest->packages->pdata[i];
        if (!g_tree_lookup(declared->by_name, package->name))
            g_tree_insert(declared->by_name, g_strdup(package->name), g_ptr_array_new());
        g_ptr_array_add(g_tree_lookup(declared->by_name, package->name), package);
    }
    if (manifest->index)
        g_string_append_printf(declared->index, "%s%s", declared->index->len ? "; " : "",
                               manifest->index);
    g_autofree char *folder = path_parent(path);
    for (guint i = 0; i < manifest->includes->len; i++) {
        g_autofree char *included = path_join(folder, manifest->includes->pdata[i]);
        g_autofree char *inner = tree_resolve(project->tree, included);
        if (inner)
            gather(project, inner, declared);
        else
            gaps_add(project->gaps, path, "a file that it includes is not in the project");
    }
}

static Declared declared_in(Project *project, const char *path)
{
    Declared declared = {text_map_new((GDestroyNotify)g_ptr_array_unref), text_map_new(NULL),
                         g_string_new(NULL)};
    gather(project, path, &declared);
    return declared;
}

static const char *index_of(const Declared *declared)
{
    return declared->index->len ? declared->index->str : NULL;
}

void use_pin_manifest(Project *project, Use *use, const char *path)
{
    if (!path)
        return;
    g_auto(Declared) declared = declared_in(project, path);
    for (GTreeNode *node = g_tree_node_first(declared.by_name); node; node = g_tree_node_next(node))
        pin_declared(project, use, path, g_tree_node_value(node), index_of(&declared));
}

gboolean use_pin_dependency(Project *project, Use *use, PackageEcosystem ecosystem,
                            const char *name, const char *folder)
{
    g_autoptr(Package) sought = package_new(ecosystem, name, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(manifest_names); i++) {
        gboolean is_npms = text_equal(manifest_names[i], "package.json");
        g_autofree char *path = is_npms == (ecosystem == PACKAGE_NPM)
                                    ? project_nearest(project, folder, manifest_names[i])
                                    : NULL;
        const Manifest *manifest = project_manifest(project, path);
        g_autoptr(GPtrArray) declarations = g_ptr_array_new();
        for (guint j = 0; manifest && j < manifest->packages->len; j++)
            if (text_equal(((const Package *)manifest->packages->pdata[j])->name, sought->name))
                g_ptr_array_add(declarations, manifest->packages->pdata[j]);
        if (manifest && declarations->len > 0) {
            pin_declared(project, use, path, declarations, manifest->index);
            return TRUE;
        }
        /* Node looks in every folder above. */
        g_autofree char *own = path && is_npms ? path_parent(path) : NULL;
        g_autofree char *above = !text_is_empty(own) ? path_parent(own) : NULL;
        if (above)
            return use_pin_dependency(project, use, ecosystem, name, above);
    }
    return FALSE;
}

gboolean use_pin_program(Project *project, Use *use, const char *name, const char *folder)
{
    static const char *const providers[][2] = {{"tsc", "typescript"},
                                               {"biome", "@biomejs/biome"},
                                               {"playwright", "@playwright/test"},
                                               {"commitlint", "@commitlint/cli"},
                                               {"changeset", "@changesets/cli"},
                                               {"ng", "@angular/cli"},
                                               {"nest", "@nestjs/cli"},
                                               {"markdownlint", "markdownlint-cli"},
                                               {"run-s", "npm-run-all"},
                                               {"run-p", "npm-run-all"},
                                               {"dotenv", "dotenv-cli"}};
    gboolean is_found = use_pin_dependency(project, use, PACKAGE_NPM, name, folder);
    for (size_t i = 0; i < G_N_ELEMENTS(providers); i++)
        if (text_equal(name, providers[i][0]))
            is_found |= use_pin_dependency(project, use, PACKAGE_NPM, providers[i][1], folder);
    return is_found;
}

void use_pin_package(Project *project, Use *use, const Package *package, const char *folder)
{
    if (package->ecosystem == PACKAGE_NPM && !*package->version && !package->registry &&
        use_pin_program(project, use, package->name, folder))
        return;
    g_autofree char *version = masked(project, package->version);
    Package *copy = package_new(package->ecosystem, package->name,
                                package->ecosystem == PACKAGE_IMAGE ? package->version : version);
    copy->extras = g_strdup(package->extras);
    copy->registry = project_registry_for(project, use, package, folder);
    use->is_floating |= !package_is_fixed(package);
    PinnedPackage *pinned = add_package(use, copy);
    if (!pinned)
        return;
    pinned->is_launched = TRUE;
    use_add_package_targets(use, pinned, TARGET_PART);
}

static gboolean is_agent_package(const GPtrArray *patterns, const Package *package)
{
    g_autofree char *name =
        g_strconcat(package_ecosystem_name(package->ecosystem), ":", package->name, NULL);
    for (guint i = 0; i < patterns->len; i++)
        if (g_pattern_spec_match_string(patterns->pdata[i], name))
            return TRUE;
    return FALSE;
}

/* A repository or an archive says nothing sure of what it holds. */
static gboolean is_unnamed_source(const GPtrArray *declarations)
{
    for (guint i = 0; i < declarations->len; i++) {
        const Package *package = declarations->pdata[i];
        if (package->ecosystem == PACKAGE_PYPI &&
            (strstr(package->version, "://") || strstr(package->version, "git@") ||
             manifest_archive_in(package)))
            return TRUE;
    }
    return FALSE;
}

static void pin_archives(Project *project, Use *use, const GPtrArray *declarations)
{
    g_autoptr(GTree) paths = text_map_new(NULL);
    g_autofree char *folder = path_parent(use->file), *here = word_of_path(folder);
    for (guint i = 0; i < declarations->len; i++) {
        const char *archive = manifest_archive_in(declarations->pdata[i]);
        g_autofree char *name = archive ? g_strndup(archive, strcspn(archive, "\"#[; ")) : NULL;
        g_autofree char *word = name ? word_join(here, name) : NULL;
        g_autofree char *path = word ? word_path(word) : NULL;
        if (path && tree_find(project->tree, path))
            g_tree_insert(paths, g_steal_pointer(&path), NULL);
    }
    use_add_files(project, use, paths);
}

typedef struct {
    Project *project;
    const Lock *lock;
    gboolean wants_all;
    const GPtrArray *patterns;
} Search;

static void read_dependencies_of(const Search *search, const char *path)
{
    Project *project = search->project;
    g_auto(Declared) declared = declared_in(project, path);
    g_autoptr(json_t) lines = NULL;
    g_autofree char *place = path_as_key(path), *folder = path_parent(path);
    /* A client installs these for itself. */
    gboolean is_clients = client_owns_folder(path_name(folder));
    for (GTreeNode *node = g_tree_node_first(declared.by_name); node;
         node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node);
        const GPtrArray *declarations = g_tree_node_value(node);
        g_autofree char *key = g_strconcat(place, "#", name, NULL);
        gboolean is_ordinary =
            !is_clients && !is_agent_package(search->patterns, declarations->pdata[0]) &&
            !is_unnamed_source(declarations) &&
            !(search->lock && g_tree_lookup(search->lock->pins[ITEM_PACKAGE], key));
        if (is_ordinary && !search->wants_all)
            continue;
        if (!lines) {
            g_autofree char *text = project_read_text(project, path, NULL);
            lines = name_lines_new(text ? text : "");
        }
        Use *use = use_new(ITEM_PACKAGE, path, name, name);
        g_ptr_array_add(project->uses, use);
        use->line = name_lines_find(lines, name);
        use->is_ordinary = is_ordinary;
        pin_declared(project, use, path, declarations, index_of(&declared));
        pin_archives(project, use, declarations);
    }
}

void project_read_dependencies(Project *project, const Lock *lock, gboolean wants_all)
{
    g_auto(GStrv) lines = g_strsplit(resource_get("gate/agent-packages.txt", NULL), "\n", -1);
    g_autoptr(GPtrArray) patterns =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_pattern_spec_free);
    for (char **line = lines; *line; line++)
        if (**line && **line != '#')
            g_ptr_array_add(patterns, g_pattern_spec_new(*line));
    TreeRange all = tree_below(project->tree, "");
    for (const TreeFile *file = all.first; file < all.end; file++)
        if (!file->is_alias && !file->is_ignored && manifest_is_at(file->path) &&
            project_heeds(project, file))
            read_dependencies_of(&(Search){project, lock, wants_all, patterns}, file->path);
}
