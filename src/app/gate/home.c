#include "app/gate/home.h"

#include "app/gate/home_places.h"
#include "base/text.h"
#include "formats/project/document.h"
#include "formats/project/home_files.h"
#include "formats/text_file.h"
#include "rules/company/naming.h"

#include <stdlib.h>
#include <string.h>

#define MAX_STATE_BYTES (32 * MEBIBYTE)

struct Home {
    const App *app;
    char *root;
    json_t *plugins; /* {name, folder, file, source} of each enabled one */
    GPtrArray *parts;
    GPtrArray *gaps;
};

void home_free(Home *home)
{
    if (!home)
        return;
    g_free(home->root);
    json_decref(home->plugins);
    g_ptr_array_unref(home->parts);
    g_ptr_array_unref(home->gaps);
    g_free(home);
}

static gboolean has(const Home *home, const char *path, GFileTest test)
{
    g_autofree char *place = g_build_filename(home->root, path, NULL);
    return g_file_test(place, test);
}

/* Adds the paths that exist for a pattern, in which a star stands for part of one name. */
static void expand(const Home *home, const char *folder, const char *pattern, GPtrArray *paths)
{
    g_autofree char *name = g_strndup(pattern, strcspn(pattern, "/"));
    const char *rest = strchr(pattern, '/');
    g_autofree char *place = g_build_filename(home->root, folder, NULL);
    g_autoptr(GDir) listing = strchr(name, '*') ? g_dir_open(place, 0, NULL) : NULL;
    const char *each = strchr(name, '*') ? listing ? g_dir_read_name(listing) : NULL : name;
    for (; each; each = listing ? g_dir_read_name(listing) : NULL) {
        g_autofree char *path = path_join(folder, each);
        if (!g_pattern_match_simple(name, each) || !has(home, path, G_FILE_TEST_EXISTS))
            continue;
        if (rest)
            expand(home, path, rest + 1, paths);
        else
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
}

/* NULL when there is none. What cannot be read is a gap. */
static json_t *read_state(const Home *home, const char *path)
{
    g_autofree char *place = g_build_filename(home->root, path, NULL);
    if (!g_file_test(place, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autofree char *text = text_file_read_as(place, home->app->encoding, MAX_STATE_BYTES, NULL);
    json_t *state = text ? document_parse(document_syntax_of(path), text, NULL) : NULL;
    if (!state)
        gaps_add(home->gaps, path, "it cannot be read, so its plugins are not known");
    return state;
}

/* The newest of the cached versions, or NULL. */
static char *cached_copy(const Home *home, const char *cache, const char *plugin)
{
    const char *at = strrchr(plugin, '@');
    g_autofree char *name = g_strndup(plugin, at ? (size_t)(at - plugin) : 0);
    g_autofree char *folder = at ? g_build_path("/", cache, at + 1, name, NULL) : NULL;
    if (!folder || strstr(folder, "..") || !has(home, folder, G_FILE_TEST_IS_DIR))
        return NULL;
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    expand(home, folder, "*", copies);
    const char *newest = NULL;
    for (guint i = 0; i < copies->len; i++) {
        const char *copy = copies->pdata[i];
        if (word_is_in(path_name(copy),
                       ".claude-plugin .codex-plugin .mcp.json skills hooks commands agents"))
            return g_steal_pointer(&folder);
        if (has(home, copy, G_FILE_TEST_IS_DIR) && (!newest || strverscmp(copy, newest) > 0))
            newest = copy;
    }
    return g_strdup(newest);
}

/* The path was written on its own machine, whose home folder and separator may be others. */
static char *installed_copy(const Home *home, const char *plugins, const json_t *installs)
{
    const json_t *install = json_is_array(installs) ? json_array_get(installs, 0) : installs;
    for (size_t i = 0; i < json_array_size(installs); i++)
        if (text_equal(member_text(json_array_get(installs, i), "scope"), "user"))
            install = json_array_get(installs, i);
    g_autofree char *written = g_strdup(member_text(install, "installPath"));
    g_autofree char *owner = path_parent(plugins);
    g_autofree char *mark = g_strconcat(path_name(owner), "/plugins/", NULL);
    const char *at = written ? strstr(g_strdelimit(written, "\\", '/'), mark) : NULL;
    g_autofree char *path = at ? path_join(plugins, at + strlen(mark)) : NULL;
    g_autofree char *whole = path ? g_canonicalize_filename(path, "/") : NULL;
    return whole && path_is_below(whole + 1, plugins) && has(home, whole + 1, G_FILE_TEST_IS_DIR)
               ? g_strdup(whole + 1)
               : NULL;
}

/* Takes `folder`, which may be NULL. */
static void add_plugin(const Home *home, const char *name, char *folder, const char *file,
                       const json_t *source)
{
    const char *repo = member_text(source, "repo"), *url = member_text(source, "url");
    json_t *address = repo ? json_sprintf("https://github.com/%s", repo) : NULL;
    g_autofree char *plain = url ? address_without_secrets(url) : NULL;
    json_array_append_new(home->plugins,
                          json_pack("{s:o, s:o, s:o, s:o}", "name", json_text(name), "folder",
                                    json_text(folder), "file", json_text(file), "source",
                                    address ? address : json_text(plain)));
    if (folder)
        g_ptr_array_add(home->parts, folder);
}

static void find_claude_plugins(const Home *home, const char *own_folder, const char *settings_name)
{
    g_autofree char *file = path_join(own_folder, settings_name);
    g_autofree char *plugins = path_join(own_folder, "plugins"),
                    *cache = path_join(plugins, "cache");
    g_autofree char *installs = path_join(plugins, "installed_plugins.json");
    g_autofree char *known = path_join(plugins, "known_marketplaces.json");
    g_autoptr(json_t) settings = read_state(home, file);
    json_t *enabled = member_get(settings, "enabledPlugins"), *value;
    g_autoptr(json_t) installed = enabled ? read_state(home, installs) : NULL;
    g_autoptr(json_t) markets = enabled ? read_state(home, known) : NULL;
    const char *name;
    json_object_foreach(enabled, name, value) {
        if (json_is_false(value))
            continue;
        char *folder =
            installed_copy(home, plugins, member_get(member_get(installed, "plugins"), name));
        const json_t *market =
            strrchr(name, '@') ? member_get(markets, strrchr(name, '@') + 1) : NULL;
        add_plugin(home, name, folder ? folder : cached_copy(home, cache, name), file,
                   member_get(market, "source"));
    }
}

static void find_codex_plugins(const Home *home, const char *own_folder)
{
    g_autofree char *file = path_join(own_folder, "config.toml");
    g_autofree char *cache = path_join(own_folder, "plugins/cache");
    const char *name;
    g_autoptr(json_t) settings = read_state(home, file);
    json_t *value;
    json_object_foreach(member_get(settings, "plugins"), name, value)
        if (!json_is_false(member_get(value, "enabled")))
            add_plugin(home, name, cached_copy(home, cache, name), file, NULL);
}

/* One that is switched off has only overrides that exclude. */
static void find_gemini_extensions(const Home *home, const char *own_folder)
{
    g_autofree char *file = path_join(own_folder, "extensions/extension-enablement.json");
    g_autoptr(json_t) switches = read_state(home, file);
    g_autoptr(GPtrArray) manifests = g_ptr_array_new_with_free_func(g_free);
    expand(home, own_folder, "extensions/*/gemini-extension.json", manifests);
    for (guint i = 0; i < manifests->len; i++) {
        g_autofree char *folder = path_parent(manifests->pdata[i]);
        const json_t *overrides = member_get(member_get(switches, path_name(folder)), "overrides");
        gboolean is_on = json_array_size(overrides) == 0;
        for (size_t j = 0; j < json_array_size(overrides); j++) {
            const char *rule = json_string_value(json_array_get(overrides, j));
            is_on |= rule && *rule != '!';
        }
        if (is_on)
            add_plugin(home, path_name(folder), g_strdup(folder), manifests->pdata[i], NULL);
    }
}

/* Where a client's folder is, if this place is it or holds it; else NULL. The caller frees. */
static char *client_folder(const HomePlace *place, const char *usual)
{
    return !*place->usual                    ? path_join(place->path, usual)
           : text_equal(place->usual, usual) ? g_strdup(place->path)
                                             : NULL;
}

static void read_place(const Home *home, const HomePlace *place)
{
    g_auto(GStrv) patterns = home_places();
    size_t skipped = *place->usual ? strlen(place->usual) + 1 : 0;
    for (char **pattern = patterns; *pattern; pattern++)
        if (path_is_below(*pattern, place->usual))
            expand(home, place->path, *pattern + skipped, home->parts);
    if (has(home, place->path, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add(home->parts, g_strdup(place->path));
    g_autofree char *claude = client_folder(place, ".claude"),
                    *codex = client_folder(place, ".codex"),
                    *gemini = client_folder(place, ".gemini");
    if (claude) {
        find_claude_plugins(home, claude, "settings.json");
        find_claude_plugins(home, claude, "settings.local.json");
    }
    if (codex)
        find_codex_plugins(home, codex);
    if (gemini)
        find_gemini_extensions(home, gemini);
}

/* A link may lead to the home folder itself, which must not be walked. */
static void drop_parts_that_hold(const Home *home, const char *folder)
{
    g_autofree char *whole = realpath(folder, NULL);
    for (guint i = home->parts->len; whole && i-- > 0;) {
        g_autofree char *place = g_build_filename(home->root, home->parts->pdata[i], NULL);
        g_autofree char *real = realpath(place, NULL);
        if (real && (text_equal(real, whole) || path_is_below(whole + 1, real + 1)))
            g_ptr_array_remove_index(home->parts, i);
    }
}

Home *home_read(const App *app, const char *folder, Tree **tree, GError **error)
{
    g_autoptr(Home) home = g_new(Home, 1);
    *home = (Home){app, NULL, json_array(), g_ptr_array_new_with_free_func(g_free), gaps_new()};
    /* A client that is started from the desktop lacks the variable, so the usual place counts too.
     */
    g_autoptr(GArray) places = home_places_find(folder, &home->root);
    for (guint i = 0; i < places->len; i++)
        read_place(home, &g_array_index(places, HomePlace, i));
    drop_parts_that_hold(home, folder);
    if (!(*tree = tree_read_parts(home->root, home->parts, error)))
        return NULL;
    (*tree)->home_places = g_steal_pointer(&places);
    gaps_add_all((*tree)->gaps, home->gaps);
    return g_steal_pointer(&home);
}

static void name_plugin(Use *use, const char *name, const json_t *plugin)
{
    g_autofree char *target = g_strconcat(KEY_PLUGIN, name, NULL);
    g_free(use->name);
    g_free(use->identity);
    use->name = g_strdup(name);
    use->identity = g_strdup(target);
    use_add_target(use, TARGET_OWN, target, NULL);
    use_add_target(use, TARGET_RELATED, member_text(plugin, "source"), NULL);
}

void home_settle_plugins(const Home *home, Project *project)
{
    GPtrArray *uses = project->uses;
    for (guint i = uses->len; i-- > 0;) {
        const Use *use = uses->pdata[i];
        if (use->kind == ITEM_PLUGIN &&
            (json_is_false(member_get(use->pin->config, "enabled")) ||
             (member_get(use->pin->config, "source") && use->runs_unseen)))
            g_ptr_array_remove_index(uses, i);
    }
    json_t *plugin;
    size_t position;
    json_array_foreach(home->plugins, position, plugin) {
        const char *name = member_text(plugin, "name"), *folder = member_text(plugin, "folder");
        gboolean is_named = FALSE;
        for (guint i = 0; i < uses->len; i++) {
            Use *use = uses->pdata[i];
            if (use->kind != ITEM_PLUGIN ||
                !(text_equal(use->name, name) || (folder && path_is_below(use->file, folder))))
                continue;
            name_plugin(use, name, plugin);
            is_named = TRUE;
        }
        if (!is_named) {
            g_ptr_array_add(uses, use_new(ITEM_PLUGIN, member_text(plugin, "file"), name, name));
            name_plugin(uses->pdata[uses->len - 1], name, plugin);
        }
    }
}
