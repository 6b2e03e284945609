#include "formats/releases/manifest.h"

#include "base/text.h"
#include "formats/project/toml.h"
#include "formats/releases/imports.h"
#include "formats/skills/content.h"
#include "formats/skills/member.h"

#include <string.h>

enum {
    MAX_DEPENDENCIES = 1000,
    MAX_ENTRY_POINT_BYTES = 256 * 1024,
};

typedef struct {
    Skill *package;
    const FileIndex *index;
    ReleaseContents *contents;
    PackageManifest *manifest;
} ManifestReading;

static void install_step_free(gpointer data)
{
    InstallStep *step = data;
    g_free(step->file);
    g_free(step->name);
    g_free(step->command);
    g_free(step);
}

void package_manifest_free(PackageManifest *manifest)
{
    g_ptr_array_unref(manifest->install_steps);
    g_string_free(manifest->entry_points, TRUE);
    g_free(manifest->launch);
    json_decref(manifest->listed_tools);
    g_free(manifest);
}

static void add_entry_point(const ManifestReading *reading, const char *text)
{
    if (text && reading->manifest->entry_points->len + strlen(text) > MAX_ENTRY_POINT_BYTES)
        gaps_add(reading->package->gaps, "the manifest",
                 "its entry points and scripts are longer than the limit of %d KiB",
                 MAX_ENTRY_POINT_BYTES / 1024);
    else if (text)
        g_string_append_printf(reading->manifest->entry_points, "%s\n", text);
}

static void add_step(const ManifestReading *reading, const char *file, const char *name,
                     const char *command)
{
    InstallStep step = {g_strdup(file), g_strdup(name), g_strdup(command)};
    g_ptr_array_add(reading->manifest->install_steps, g_memdup2(&step, sizeof step));
    add_entry_point(reading, command ? command : file);
}

/* Takes `dependency`, which may be NULL. */
static void add_dependency(const ManifestReading *reading, Package *dependency)
{
    if (dependency && reading->contents->dependencies->len == MAX_DEPENDENCIES)
        gaps_add(reading->package->gaps, dependency->name,
                 "it is beyond the limit of %d dependencies", MAX_DEPENDENCIES);
    else if (dependency)
        g_ptr_array_add(reading->contents->dependencies, g_steal_pointer(&dependency));
    package_free(dependency);
}

static void name_package(const ManifestReading *reading, PackageEcosystem ecosystem,
                         const char *name, const char *version)
{
    g_autoptr(Package) named = name ? package_parse(ecosystem, name) : NULL;
    if (named && !reading->contents->package)
        reading->contents->package = package_new(ecosystem, named->name, version);
}

static void name_program(const ManifestReading *reading, const char *name)
{
    const Package *package = reading->contents->package;
    const char *own = !package                     ? NULL
                      : strchr(package->name, '/') ? strchr(package->name, '/') + 1
                                                   : package->name;
    if (reading->contents->program && !text_equal(name, own))
        return;
    g_free(reading->contents->program);
    reading->contents->program = g_strdup(name);
}

static char *text_of(const SkillFile *file)
{
    g_autoptr(GError) flaw = NULL;
    g_autoptr(GBytes) utf8 = file ? content_as_utf8(file->bytes, NULL, &flaw) : NULL;
    return utf8 && g_bytes_get_size(utf8)
               ? g_strndup(g_bytes_get_data(utf8, NULL), g_bytes_get_size(utf8))
               : NULL;
}

/* Of a repeated key the last counts, as it does for npm. */
static json_t *json_of(const ManifestReading *reading, const char *path)
{
    const SkillFile *file = file_index_find(reading->index, path);
    g_autofree char *text = text_of(file);
    g_autoptr(json_t) json = text ? json_loads(text, JSON_DECODE_INT_AS_REAL, NULL) : NULL;
    if (file && !json_is_object(json))
        gaps_add(reading->package->gaps, path, "it is not a JSON object");
    return json_is_object(json) ? g_steal_pointer(&json) : NULL;
}

json_t *npm_manifest_essentials(const json_t *manifest)
{
    static const char *const hooks[] = {"preinstall", "install", "postinstall"};
    json_t *scripts = json_object(), *dependencies = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(hooks); i++) {
        const char *command = member_text(member_get(manifest, "scripts"), hooks[i]);
        /* The registry adds this one for a binding.gyp. */
        if (!text_is_empty(command) && !text_equal(command, "node-gyp rebuild"))
            member_set_text(scripts, hooks[i], command);
    }
    json_object_update(dependencies, member_get(manifest, "dependencies"));
    json_object_update(dependencies, member_get(manifest, "optionalDependencies"));
    return json_pack("{s:s?, s:s?, s:o, s:o}", "name", member_text(manifest, "name"), "version",
                     member_text(manifest, "version"), "scripts", scripts, "dependencies",
                     dependencies);
}

static void add_exports(const ManifestReading *reading, const json_t *exports)
{
    const char *path = json_string_value(exports);
    if (path && !is_inert_name(path))
        add_entry_point(reading, path);
    for (void *at = json_object_iter((json_t *)exports); at;
         at = json_object_iter_next((json_t *)exports, at))
        add_exports(reading, json_object_iter_value(at));
}

/* npm installs from the addresses in a shrinkwrap, whatever package.json asks for. The first
 * package from each site stands for the rest. */
static void add_locked_sites(const ManifestReading *reading, json_t *locked, json_t *sites)
{
    const char *key;
    json_t *entry;
    json_object_foreach(locked, key, entry) {
        const char *address =
            member_text(entry, member_get(entry, "resolved") ? "resolved" : "version");
        const char *scheme_end = address ? strstr(address, "://") : NULL;
        g_autofree char *site =
            scheme_end ? g_strndup(address, (size_t)(strchrnul(scheme_end + 3, '/') - address))
                       : NULL;
        const char *folder = g_strrstr(key, "node_modules/");
        if (site && !json_object_get(sites, site)) {
            json_object_set_new(sites, site, json_true());
            add_dependency(
                reading,
                package_new(PACKAGE_NPM, folder ? folder + strlen("node_modules/") : key, site));
        }
        add_locked_sites(reading, member_get(entry, "dependencies"), sites);
    }
}

static void read_shrinkwrap(const ManifestReading *reading)
{
    g_autoptr(json_t) json = json_of(reading, "npm-shrinkwrap.json"), sites = json_object();
    add_locked_sites(reading, member_get(json, "packages"), sites);
    add_locked_sites(reading, member_get(json, "dependencies"), sites);
}

static void read_package_json(const ManifestReading *reading)
{
    g_autoptr(json_t) json = json_of(reading, "package.json");
    if (!json)
        return;
    name_package(reading, PACKAGE_NPM, member_text(json, "name"), member_text(json, "version"));
    reading->contents->server_name = g_strdup(member_text(json, "mcpName"));
    const json_t *essentials = reading->contents->manifest = npm_manifest_essentials(json);
    const char *key;
    json_t *value;
    json_object_foreach(member_get(essentials, "scripts"), key, value)
        add_step(reading, "package.json", key, json_string_value(value));
    if (file_index_find(reading->index, "binding.gyp"))
        add_step(reading, "binding.gyp", "node-gyp rebuild", NULL);
    json_object_foreach(member_get(essentials, "dependencies"), key, value) {
        g_autofree char *asked = g_strconcat(key, "@", json_string_value(value), NULL);
        add_dependency(reading, package_parse(PACKAGE_NPM, asked));
    }
    read_shrinkwrap(reading);
    json_object_foreach(member_get(json, "bin"), key, value) {
        name_program(reading, key);
        add_entry_point(reading, json_string_value(value));
    }
    if (member_text(json, "bin") && reading->contents->package) {
        g_autofree char *unscoped = g_path_get_basename(reading->contents->package->name);
        name_program(reading, unscoped);
    }
    const char *program = reading->contents->program;
    reading->contents->entry_point =
        g_strdup(member_text(json, "bin") ? member_text(json, "bin")
                 : program                ? member_text(member_get(json, "bin"), program)
                                          : member_text(json, "main"));
    add_entry_point(reading, member_text(json, "bin"));
    add_entry_point(reading, member_text(json, "main"));
    add_exports(reading, member_get(json, "exports"));
    /* An install step may run any other script. */
    json_object_foreach(member_get(json, "scripts"), key, value)
        for (guint i = 0, count = reading->manifest->install_steps->len;
             i < count && count < MAX_DEPENDENCIES; i++) {
            const InstallStep *step = reading->manifest->install_steps->pdata[i];
            g_autofree char *call = g_strconcat("run ", key, NULL);
            if (step->command && strstr(step->command, call) && json_is_string(value) &&
                !text_equal(step->name, key))
                add_step(reading, "package.json", key, json_string_value(value));
        }
}

static void read_bundle(const ManifestReading *reading)
{
    const SkillFile *file = file_index_find(reading->index, "manifest.json");
    g_autofree char *text = text_of(file);
    g_autoptr(json_t) json =
        text && strstr(text, "\"server\"") ? json_of(reading, "manifest.json") : NULL;
    const json_t *server = member_get(json, "server"), *config = member_get(server, "mcp_config");
    if (!json_is_object(server))
        return;
    g_autoptr(GString) launch = g_string_new(NULL);
    g_autoptr(json_t) configs = json_pack("{s:O?}", "", config);
    json_object_update(configs, member_get(config, "platform_overrides"));
    const char *platform;
    json_t *each;
    json_object_foreach(configs, platform, each) {
        g_string_append(launch, member_text(each, "command") ? member_text(each, "command") : "");
        for (size_t i = 0; i < json_array_size(member_get(each, "args")); i++) {
            const char *word = json_string_value(json_array_get(member_get(each, "args"), i));
            g_autofree char *quoted = g_shell_quote(word ? word : "");
            g_string_append_printf(launch, " %s", quoted);
        }
        g_string_append_c(launch, '\n');
    }
    reading->manifest->launch = g_strdup(launch->str);
    add_entry_point(reading, launch->str);
    add_entry_point(reading, member_text(server, "entry_point"));
    g_free(reading->contents->entry_point);
    reading->contents->entry_point = g_strdup(member_text(server, "entry_point"));
    reading->manifest->listed_tools = json_incref(member_get(json, "tools"));
    reading->manifest->lists_only_some = member_is_true(json, "tools_generated");
}

/* The value of a line "Name: value", or NULL. */
static const char *header_value(const char *line, const char *name)
{
    size_t length = strlen(name);
    return g_ascii_strncasecmp(line, name, length) == 0 && line[length] == ':'
               ? line + length + 1 + strspn(line + length + 1, " ")
               : NULL;
}

static void read_python_metadata(const ManifestReading *reading, const SkillFile *file)
{
    g_autofree char *text = text_of(file);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    const char *name = NULL, *version = NULL, *mark = text ? strstr(text, "mcp-name:") : NULL;
    for (char **line = lines; *line && **line; line++) {
        name = name ? name : header_value(*line, "Name");
        version = version ? version : header_value(*line, "Version");
        const char *needed = header_value(*line, "Requires-Dist");
        if (needed && !strstr(needed, "extra =="))
            add_dependency(reading, package_parse(PACKAGE_PYPI, needed));
    }
    name_package(reading, PACKAGE_PYPI, name, version);
    if (mark && !reading->contents->server_name) {
        mark += strlen("mcp-name:") + strspn(mark + strlen("mcp-name:"), " ");
        reading->contents->server_name = g_strndup(mark, strcspn(mark, " \n<"));
    }
}

static void read_entry_points(const ManifestReading *reading, const SkillFile *file)
{
    g_autofree char *text = text_of(file);
    g_autoptr(GKeyFile) sections = g_key_file_new();
    if (!text || !g_key_file_load_from_data(sections, text, (gsize)-1, G_KEY_FILE_NONE, NULL))
        return;
    add_entry_point(reading, text);
    g_auto(GStrv) names = g_key_file_get_keys(sections, "console_scripts", NULL, NULL);
    for (char **name = names; name && *name; name++)
        name_program(reading, *name);
}

static void read_pyproject(const ManifestReading *reading)
{
    g_autofree char *text = text_of(file_index_find(reading->index, "pyproject.toml"));
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) json = text ? toml_parse(text, &error) : NULL;
    if (error)
        gaps_add(reading->package->gaps, "pyproject.toml", "%s", error->message);
    const json_t *project = member_get(json, "project"),
                 *needed = member_get(project, "dependencies");
    for (size_t i = 0; !reading->contents->package && i < json_array_size(needed); i++)
        if (json_is_string(json_array_get(needed, i)))
            add_dependency(
                reading, package_parse(PACKAGE_PYPI, json_string_value(json_array_get(needed, i))));
    name_package(reading, PACKAGE_PYPI, member_text(project, "name"),
                 member_text(project, "version"));
    const char *name;
    json_t *target;
    json_object_foreach(member_get(project, "scripts"), name, target) {
        name_program(reading, name);
        add_entry_point(reading, json_string_value(target));
    }
    const json_t *build = member_get(json, "build-system");
    if (member_get(build, "backend-path"))
        add_step(reading, "pyproject.toml", "its own build backend", NULL);
    add_entry_point(reading, member_text(build, "build-backend"));
}

static gboolean is_in_top_folder(const char *path, const char *ending)
{
    return g_str_has_suffix(path, ending) && strchr(path, '/') == strrchr(path, '/');
}

/* Python runs these as it starts, whether or not the package is used. */
static gboolean runs_at_start(const SkillFile *file)
{
    if (text_equal(file->path, "sitecustomize.py") || text_equal(file->path, "usercustomize.py"))
        return TRUE;
    g_autofree char *text =
        g_str_has_suffix(file->path, ".pth") && file->kind == CONTENT_TEXT ? text_of(file) : NULL;
    return text && g_regex_match_simple("^import[ \t]", text, G_REGEX_MULTILINE, 0);
}

static void read_python(const ManifestReading *reading)
{
    const GPtrArray *files = reading->package->files;
    for (guint i = 0; i < files->len; i++) {
        const SkillFile *file = files->pdata[i];
        if (text_equal(file->path, "PKG-INFO") ||
            is_in_top_folder(file->path, ".dist-info/METADATA"))
            read_python_metadata(reading, file);
        else if (text_equal(file->path, "setup.py") || text_equal(file->path, "hatch_build.py"))
            add_step(reading, file->path, "builds the package", NULL);
        else if (runs_at_start(file))
            add_step(reading, file->path, "runs whenever Python starts", NULL);
    }
    for (guint i = 0; i < files->len; i++)
        if (is_in_top_folder(((const SkillFile *)files->pdata[i])->path,
                             ".dist-info/entry_points.txt"))
            read_entry_points(reading, files->pdata[i]);
    read_pyproject(reading);
}

PackageManifest *package_manifest_read(Skill *package, ReleaseContents *contents)
{
    PackageManifest *manifest = g_new(PackageManifest, 1);
    *manifest =
        (PackageManifest){g_ptr_array_new_with_free_func(install_step_free), g_string_new(NULL)};
    g_autoptr(FileIndex) index = file_index_new(package->files);
    ManifestReading reading = {package, index, contents, manifest};
    read_python(&reading);
    read_package_json(&reading);
    read_bundle(&reading);
    return manifest;
}
