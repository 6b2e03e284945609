#include "formats/project/manifest.h"

#include "base/json_write.h"
#include "base/text.h"
#include "formats/project/client_files.h"
#include "formats/project/document.h"
#include "formats/project/words.h"

#include <string.h>

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-"

gboolean manifest_is_at(const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    if (!word_is_in(strrchr(name, '.'), ".txt .in"))
        return word_is_in(name, "package.json pyproject.toml Pipfile");
    return g_str_has_prefix(name, "requirements") || path_matches("*?requirements.txt", name) ||
           path_matches("**/requirements/*", path);
}

static void add(GPtrArray *packages, Package *package)
{
    if (package)
        g_ptr_array_add(packages, package);
}

static void read_package_json(Manifest *manifest)
{
    static const char *const sections[] = {"dependencies", "devDependencies",
                                           "overrides",    "peerDependencies",
                                           "resolutions",  "optionalDependencies"};
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        const char *name;
        json_t *value;
        json_object_foreach(member_get(manifest->document, sections[i]), name, value) {
            const char *version = json_string_value(value);
            if (version)
                add(manifest->packages, package_new(PACKAGE_NPM, name, version));
            if (version && g_str_has_prefix(version, "npm:"))
                add(manifest->packages, package_parse(PACKAGE_NPM, version));
        }
    }
}

static gboolean is_archive(const char *text)
{
    return word_is_in(strrchr(text, '.'), ".whl .gz .zip .tgz .bz2");
}

/* A repository or an archive, named by its #egg or else by the last part of its address. NULL for
 * a folder of the project's own. */
static Package *package_at(const char *line)
{
    const char *address = *line == '-' ? line + strcspn(line, " =") : line;
    address += strspn(address, " =");
    g_autofree char *bare = g_strndup(address, strcspn(address, "#?[; "));
    const char *egg = strstr(line, "#egg=");
    if (!egg && !strstr(bare, "://") && !g_str_has_prefix(bare, "git") && !is_archive(bare))
        return NULL;
    g_autofree char *name = egg ? g_strdup(egg + strlen("#egg=")) : g_path_get_basename(bare);
    name[strspn(name, NAME_CHARACTERS)] = '\0';
    char *end = name;
    while (*end && (egg || !(text_equal(end, ".git") ||
                             (is_archive(bare) && *end == '-' && g_ascii_isdigit(end[1])))))
        end++;
    *end = '\0';
    return package_new(PACKAGE_PYPI, *name ? name : "unnamed", line);
}

static void read_requirement(char *line, Manifest *manifest, GString *index)
{
    static const char *const including[] = {"--requirement", "--constraint", "-r", "-c"};
    static const char *const indexing[] = {"-i", "-f", "--index-url", "--extra-index-url",
                                           "--find-links"};
    g_strstrip(g_strdelimit(line, "\t", ' '));
    char *comment = *line == '#' ? line : strstr(line, " #");
    if (comment)
        *comment = '\0';
    g_strchomp(line);
    for (size_t i = 0; i < G_N_ELEMENTS(including); i++) {
        if (g_str_has_prefix(line, including[i])) {
            const char *file = line + strlen(including[i]);
            g_ptr_array_add(manifest->includes, g_strdup(file + strspn(file, " =")));
            return;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(indexing); i++) {
        if (g_str_has_prefix(line, indexing[i])) {
            g_string_append_printf(index, "%s%s", index->len ? " " : "", line);
            return;
        }
    }
    char *options = strstr(line, " --");
    if (options)
        *options = '\0';
    gboolean is_named =
        !strstr(g_strchomp(line), "#egg=") && (!is_archive(line) || strchr(line, '@'));
    Package *package = is_named ? package_parse(PACKAGE_PYPI, line) : NULL;
    add(manifest->packages, package ? package : package_at(line));
}

static void read_requirements(Manifest *manifest, const char *text)
{
    g_autoptr(GString) index = g_string_new(NULL);
    g_autoptr(GString) joined = g_string_new(NULL);
    g_auto(GStrv) lines = g_regex_split_simple("\\R", text, 0, 0);
    for (char **line = lines; *line; line++) {
        gboolean goes_on = g_str_has_suffix(*line, "\\") && (*line)[strspn(*line, " \t")] != '#';
        g_string_append_len(joined, *line, (gssize)strlen(*line) - goes_on);
        if (goes_on && line[1])
            continue;
        read_requirement(joined->str, manifest, index);
        g_string_truncate(joined, 0);
    }
    manifest->index = index->len ? g_strdup(index->str) : NULL;
}

/* A list of requirements, or a table from names to versions or sources. */
static void add_declared(GPtrArray *packages, json_t *declared)
{
    json_t *value;
    const char *key;
    size_t i;
    json_array_foreach(declared, i, value)
        if (json_is_string(value))
            add(packages, package_parse(PACKAGE_PYPI, json_string_value(value)));
    json_object_foreach(declared, key, value) {
        g_autofree char *version = json_is_string(value) ? g_strdup(json_string_value(value))
                                                         : json_write(value, JSON_STYLE_CANONICAL);
        add(packages, package_new(PACKAGE_PYPI, key, version));
    }
}

/* `path` is a NULL-ended list of keys, in which "*" is every key. */
static void add_at(GPtrArray *packages, json_t *table, char **path)
{
    if (!*path) {
        add_declared(packages, table);
        return;
    }
    json_t *value;
    const char *key;
    json_object_foreach(table, key, value)
        if (text_equal(*path, "*") || text_equal(*path, key))
            add_at(packages, value, path + 1);
}

/* PEP 621 and PEP 735, and the tables of Poetry, PDM, Hatch and uv. */
static void read_pyproject(Manifest *manifest)
{
    static const char *const places[] = {
        "project.dependencies",
        "project.optional-dependencies.*",
        "dependency-groups.*",
        "tool.poetry.dependencies",
        "tool.poetry.dev-dependencies",
        "tool.poetry.group.*.dependencies",
        "tool.pdm.dev-dependencies.*",
        "tool.hatch.envs.*.dependencies",
        "tool.uv.dev-dependencies",
        "tool.uv.override-dependencies",
        "tool.uv.sources",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_auto(GStrv) path = g_strsplit(places[i], ".", -1);
        add_at(manifest->packages, manifest->document, path);
    }
}

/* Any table that has no other meaning is a category of packages. */
static void read_pipfile(Manifest *manifest)
{
    const char *name;
    json_t *table;
    json_object_foreach(manifest->document, name, table)
        if (!word_is_in(name, "source requires scripts pipenv"))
            add_declared(manifest->packages, table);
    if (member_get(manifest->document, "source"))
        manifest->index =
            json_write(member_get(manifest->document, "source"), JSON_STYLE_CANONICAL);
}

Manifest *manifest_read(const char *path, const char *text, GError **error)
{
    g_autoptr(Manifest) manifest = g_new(Manifest, 1);
    *manifest = (Manifest){NULL, packages_new(), g_ptr_array_new_with_free_func(g_free)};
    DocumentSyntax syntax = document_syntax_of(path);
    if (syntax != DOCUMENT_JSON && syntax != DOCUMENT_TOML)
        read_requirements(manifest, text);
    else if (!(manifest->document = document_parse(syntax, text, error)))
        return NULL;
    else if (syntax == DOCUMENT_JSON)
        read_package_json(manifest);
    else if (g_str_has_suffix(path, ".toml"))
        read_pyproject(manifest);
    else
        read_pipfile(manifest);
    return g_steal_pointer(&manifest);
}

void manifest_free(Manifest *manifest)
{
    if (!manifest)
        return;
    json_decref(manifest->document);
    g_ptr_array_unref(manifest->packages);
    g_ptr_array_unref(manifest->includes);
    g_free(manifest->index);
    g_free(manifest);
}

const char *manifest_archive_in(const Package *package)
{
    const char *path = package->version;
    static const char *const leads[] = {"-e ", "\"path\":\"", "\"file\":\"", "file://", "file:"};
    for (size_t i = 0; i < G_N_ELEMENTS(leads); i++)
        if (strstr(path, leads[i]))
            path = strstr(path, leads[i]) + strlen(leads[i]);
    g_autofree char *bare = g_strndup(path, strcspn(path, "\"#[; "));
    return is_archive(bare) && !strstr(bare, "://") ? path : NULL;
}
