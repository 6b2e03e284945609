#include "app/gate/related.h"

#include "app/company/launch_targets.h"
#include "base/text_map.h"

#include <string.h>

void use_add_address(Project *project, Use *use, TargetRole role, const char *address)
{
    g_autofree char *masked = address ? secrets_mask_text(project->secrets, address) : NULL;
    g_autofree char *target = address_target(masked);
    use_add_target(use, role, target, NULL);
    /* Its host can still be blocked when the rest is a secret or a variable. */
    g_autofree char *host = address && !target ? host_target(address) : NULL;
    use_add_target(use, TARGET_RELATED, host, NULL);
    if (role == TARGET_OWN && !use->url)
        use->url = g_steal_pointer(&target);
}

void use_add_addresses(Project *project, Use *use)
{
    const GPtrArray *addresses = use->configured->launch->addresses;
    for (guint i = 0; i < addresses->len; i++)
        use_add_address(project, use, TARGET_RELATED, addresses->pdata[i]);
}

/* Prose may name a package in order to warn of it. */
static char *fenced_lines(const char *text)
{
    GString *fenced = g_string_new(NULL);
    gboolean is_inside = FALSE;
    for (const char *line = text, *end; *line; line = end + (*end != '\0')) {
        end = strchrnul(line, '\n');
        const char *start = line + strspn(line, " \t");
        if (g_str_has_prefix(start, "```") || g_str_has_prefix(start, "~~~"))
            is_inside = !is_inside;
        else if (is_inside)
            g_string_append_c(g_string_append_len(fenced, line, end - line), '\n');
    }
    return g_string_free(fenced, FALSE);
}

/* Adds purls to the set `named`. */
static void find_in_file(Project *project, const char *path, GTree *named)
{
    gboolean is_prose = g_str_has_suffix(path, ".md");
    gboolean may_run = is_prose || word_names_script(path) || !strchr(path_name(path), '.');
    g_autofree char *text = may_run ? project_read_text(project, path, NULL) : NULL;
    g_autofree char *fenced = text && is_prose ? fenced_lines(text) : NULL;
    g_autoptr(Launch) launch = launch_new();
    if (text)
        launch_add_named_packages(launch, fenced ? fenced : text);
    for (guint i = 0; i < launch->packages->len; i++) {
        const Package *package = launch->packages->pdata[i];
        if (!package->registry && !package_is_fetched_directly(package))
            g_tree_insert(named, package_purl(package), NULL);
    }
}

static void relate(Use *use, GTree *named)
{
    g_autoptr(GTree) known = text_map_new(NULL);
    for (guint i = 0; i < use->targets->len; i++)
        g_tree_insert(known, g_strdup(((const Target *)use->targets->pdata[i])->text), NULL);
    for (GTreeNode *node = g_tree_node_first(named); node; node = g_tree_node_next(node))
        if (!g_tree_lookup_node(known, g_tree_node_key(node)))
            g_ptr_array_add(use->targets, target_new(TARGET_RELATED, g_tree_node_key(node), NULL));
}

/* Of a folder that is pinned whole, only the files of its task runners are known to run. */
static GTree *named_in_set(Project *project, const FileSet *set)
{
    GTree *named = text_map_new(NULL);
    for (guint i = 0; set->folder && i < set->paths->len; i++)
        if (word_is_in(path_name(set->paths->pdata[i]),
                       "Makefile makefile GNUmakefile justfile Justfile"))
            find_in_file(project, set->paths->pdata[i], named);
    return named;
}

void project_relate_packages(Project *project)
{
    g_autoptr(GHashTable) by_set =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_tree_unref);
    for (guint i = 0; i < project->uses->len; i++) {
        Use *use = project->uses->pdata[i];
        for (guint j = 0; j < use->file_sets->len; j++) {
            FileSet *set = use->file_sets->pdata[j];
            if (!g_hash_table_contains(by_set, set))
                g_hash_table_insert(by_set, set, named_in_set(project, set));
            relate(use, g_hash_table_lookup(by_set, set));
        }
        if (use->kind != ITEM_SKILL)
            continue;
        g_autofree char *folder = path_parent(use->file);
        g_autoptr(GTree) named = text_map_new(NULL);
        TreeRange range = tree_below(project->tree, folder);
        for (const TreeFile *file = range.first; file < range.end; file++)
            if (!file->is_alias && (!file->is_ignored || use->is_ignored))
                find_in_file(project, file->path, named);
        relate(use, named);
    }
}
