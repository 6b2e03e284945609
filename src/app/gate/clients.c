#include "app/gate/clients.h"

#include "app/gate/declared_use.h"
#include "app/gate/file_sets.h"
#include "app/gate/home_places.h"
#include "base/text.h"
#include "base/text_map.h"
#include "formats/skills/member.h"

#include <string.h>

typedef struct {
    Project *project;
    GTree *read;        /* a set of paths */
    GQueue plugins;     /* the folders whose parts are still to be read */
    GPtrArray *imports; /* of Import, which wait until every file has been read in its own right */
} Discovery;

typedef struct {
    const TreeFile *file;
    char workspace[];
} Import;

static void read_file_once(Discovery *discovery, const char *mark, DeclaringFile *source);

static void read_file(Discovery *discovery, const TreeFile *file, const ClientFile *row,
                      const char *workspace)
{
    read_file_once(discovery, file->path, &(DeclaringFile){file, row, workspace});
}

static void note_plugin(Discovery *discovery, const char *folder)
{
    if (g_tree_lookup_node(discovery->project->plugin_folders, folder))
        return;
    char *key = g_strdup(folder);
    g_tree_insert(discovery->project->plugin_folders, key, NULL);
    g_queue_push_tail(&discovery->plugins, key);
}

/* NULL when it leads out of the project. */
static char *path_from(const char *folder, const char *path)
{
    g_autofree char *here = word_of_path(folder);
    g_autofree char *expanded = word_expand(path, &(CommandFolders){here, here, here});
    g_autofree char *word = word_join(here, expanded);
    return word_path(word);
}

static const ClientFile *row_of(const Project *project, const char *path, size_t *folder_length)
{
    const GArray *places = project->tree->home_places;
    return places ? home_places_file_of(places, path, folder_length)
                  : client_file_of(path, folder_length);
}

/* To be named as one thing must not keep a file from being read as what its place makes it. */
static void read_as_linked(Discovery *discovery, const TreeFile *file, ClientFileRole holds,
                           const char *workspace)
{
    if (holds == HOLDS_INSTRUCTIONS) {
        Import *import = g_malloc(sizeof(Import) + strlen(workspace) + 1);
        import->file = file;
        g_strlcpy(import->workspace, workspace, strlen(workspace) + 1);
        g_ptr_array_add(discovery->imports, import);
        return;
    }
    size_t length;
    const ClientFile *own = row_of(discovery->project, file->path, &length);
    gboolean is_both = own && own->holds != holds && own->holds != HOLDS_INSTRUCTIONS;
    g_autofree char *mark =
        is_both ? g_strdup_printf("/%d/%s", holds, file->path) : g_strdup(file->path);
    read_file_once(discovery, mark,
                   &(DeclaringFile){file, &(ClientFile){"", holds, .is_part = TRUE}, workspace});
}

static void read_linked(Discovery *discovery, const LinkedFile *linked, const char *file,
                        const char *workspace)
{
    g_autofree char *plugin = linked->plugin ? path_from(workspace, linked->plugin) : NULL;
    g_autofree char *beside = path_parent(file);
    const char *base = plugin ? plugin : workspace;
    g_autofree char *path = path_from(linked->is_beside ? beside : base, linked->path);
    if (!path)
        return;
    const TreeFile *named = tree_find(discovery->project->tree, path);
    gboolean is_understood =
        linked->holds >= HOLDS_INSTRUCTIONS || document_syntax_of(path) != DOCUMENT_PROSE;
    if (named)
        read_as_linked(discovery, named, is_understood ? linked->holds : HOLDS_PLUGIN_PROGRAM,
                       base);
    /* Prose imports one file at a time. */
    if (linked->is_beside)
        return;
    g_autofree char *fixed = g_strndup(path, strcspn(path, "*"));
    g_autofree char *folder = strchr(path, '*') ? path_parent(fixed) : g_strdup(path);
    TreeRange range = tree_below(discovery->project->tree, folder);
    for (const TreeFile *each = range.first; each < range.end; each++) {
        gboolean fits = strchr(path, '*') ? path_matches(path, each->path)
                        : linked->holds == HOLDS_PLUGIN_PROGRAM
                            ? word_names_script(each->path)
                            : linked->holds >= HOLDS_INSTRUCTIONS &&
                                  path_matches("*.md*", path_name(each->path));
        if (fits && !is_manifest_name(path_name(each->path)))
            read_as_linked(discovery, each, linked->holds, base);
    }
}

/* A plugin's folder is pinned whole, unless it is the whole project. */
static void pin_plugin_folder(Project *project, Use *use, const char *folder)
{
    static const char *const parts[] = {"bin", "hooks", "workflows", "monitors"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *part = *folder ? g_strdup(folder) : g_strdup(parts[i]);
        g_autofree char *real = tree_resolve(project->tree, part);
        if (real)
            use_add_folder(project, use, real);
    }
    use->identity = g_strconcat("plugin ", folder, NULL);
}

static void take_declarations(Discovery *discovery, const Declarations *all,
                              const DeclaringFile *source)
{
    gboolean is_manifest = source->row->holds == HOLDS_PLUGIN;
    for (guint i = 0; i < all->items->len; i++) {
        const Declaration *declaration = all->items->pdata[i];
        g_autofree char *listed =
            declaration->plugin ? path_from(source->workspace, declaration->plugin) : NULL;
        const char *plugin = is_manifest ? source->workspace : listed;
        if (plugin || (declaration->kind == ITEM_HOOK &&
                       text_equal(source->row->pattern, "hooks/hooks.json")))
            note_plugin(discovery, plugin ? plugin : source->workspace);
        DeclaringFile own = *source;
        own.workspace = plugin ? plugin : source->workspace;
        own.prose = declaration->kind == ITEM_INSTRUCTIONS ? all->prose->str : NULL;
        Use *use = project_add_declared(discovery->project, declaration, &own);
        if (use && plugin && declaration->kind == ITEM_PLUGIN)
            pin_plugin_folder(discovery->project, use, plugin);
    }
    for (guint i = 0; i < all->linked->len; i++)
        read_linked(discovery, all->linked->pdata[i], source->file->path, source->workspace);
}

static void read_file_once(Discovery *discovery, const char *mark, DeclaringFile *source)
{
    Project *project = discovery->project;
    const TreeFile *file = source->file;
    const ClientFile *row = source->row;
    if (g_tree_lookup_node(discovery->read, mark) || !project_heeds(project, file))
        return;
    g_tree_insert(discovery->read, g_strdup(mark), NULL);
    if (row->holds >= HOLDS_HOOK_PROGRAM) {
        project_add_program(project, source);
        return;
    }
    TreeRange inside = tree_below(project->tree, file->path);
    g_autoptr(GError) error = NULL;
    g_autofree char *text = inside.first == inside.end ? project_text(project, file->path) : NULL;
    g_autoptr(Declarations) all = text ? declarations_read(row, file->path, text, &error) : NULL;
    if (error)
        gaps_add(project->gaps, file->path, "%s", error->message);
    g_autoptr(json_t) lines = all && row->holds < HOLDS_INSTRUCTIONS ? name_lines_new(text) : NULL;
    source->lines = lines;
    if (all)
        take_declarations(discovery, all, source);
}

static void read_parts(Discovery *discovery, const char *folder)
{
    TreeRange range = tree_below(discovery->project->tree, folder);
    for (const TreeFile *file = range.first; file < range.end; file++) {
        const ClientFile *row = client_part_of(file->path + strlen(folder) + (*folder != '\0'));
        if (row && !is_manifest_name(path_name(file->path)))
            read_file(discovery, file, row, folder);
    }
}

/* Those that name other files come first, since they say best what those are. */
static int turn_of(const ClientFile *row)
{
    return row->holds == HOLDS_PLUGIN || row->holds == HOLDS_MARKETPLACE ? 0
           : row->holds == HOLDS_INSTRUCTIONS                            ? 2
                                                                         : 1;
}

typedef struct {
    const TreeFile *file;
    const ClientFile *row;
    size_t folder_length;
} Match;

static int compare_turns(const void *a, const void *b)
{
    return turn_of(((const Match *)a)->row) - turn_of(((const Match *)b)->row);
}

static void read_waiting_parts(Discovery *discovery)
{
    while (!g_queue_is_empty(&discovery->plugins))
        read_parts(discovery, g_queue_pop_head(&discovery->plugins));
}

/* The plugin that holds a skill, or else the folder that its client opens. */
static char *workspace_of_skill(const char *path)
{
    const char *skills = g_str_has_prefix(path, "skills/") ? path : strstr(path, "/skills/");
    g_autofree char *holder = skills ? g_strndup(path, (size_t)(skills - path)) : g_strdup("");
    return client_owns_folder(path_name(holder)) ? path_parent(holder) : g_steal_pointer(&holder);
}

/* A picture may be imported too, and holds no order that the scanner could read. */
static gboolean is_text(const TreeFile *file)
{
    g_autofree char *name = g_ascii_strdown(path_name(file->path), -1);
    return !word_is_in(strrchr(name, '.'), ".png .jpg .jpeg .gif .webp .pdf .ico");
}

void project_read_clients(Project *project)
{
    g_autoptr(GTree) read = text_map_new(NULL);
    g_autoptr(GPtrArray) imports = g_ptr_array_new_with_free_func(g_free);
    Discovery discovery = {project, read, G_QUEUE_INIT, imports};
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(Match));
    g_autoptr(GPtrArray) skills = g_ptr_array_new();
    TreeRange all = tree_below(project->tree, "");
    for (const TreeFile *file = all.first; file < all.end; file++) {
        Match match = {file};
        if (is_manifest_name(path_name(file->path)))
            g_ptr_array_add(skills, (TreeFile *)file);
        else if ((match.row = row_of(project, file->path, &match.folder_length)))
            g_array_append_val(matches, match);
    }
    g_array_sort(matches, compare_turns);
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = &g_array_index(matches, Match, i);
        g_autofree char *workspace = g_strndup(match->file->path, match->folder_length);
        if (turn_of(match->row) == 2)
            read_waiting_parts(&discovery);
        read_file(&discovery, match->file, match->row, workspace);
    }
    read_waiting_parts(&discovery);
    for (guint i = 0; i < imports->len; i++) {
        const Import *import = imports->pdata[i];
        if (is_text(import->file))
            read_file(&discovery, import->file, &(ClientFile){"", HOLDS_INSTRUCTIONS},
                      import->workspace);
    }
    for (guint i = 0; i < skills->len; i++) {
        const TreeFile *file = skills->pdata[i];
        g_autofree char *workspace = workspace_of_skill(file->path);
        if (project_has_skill_at(project, file))
            project_add_skill(project, file, workspace);
    }
}
