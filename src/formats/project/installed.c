#include "formats/project/installed.h"

#include "base/digest.h"
#include "base/text.h"
#include "formats/project/jsonc.h"
#include "formats/project/toml.h"
#include "formats/yaml_tree.h"
#include "record/package_name.h"

#include <string.h>

#define MODULES "node_modules/"

/* Takes `name` and `version`. Borrowed until the next is added. */
static InstalledCopy *add_copy(GArray *copies, char *name, char *version, const char *integrity)
{
    InstalledCopy copy = {name, version, g_strdup(integrity)};
    g_array_append_val(copies, copy);
    return &g_array_index(copies, InstalledCopy, copies->len - 1);
}

static const char *first_text(const json_t *object, const char *key, const char *other_key)
{
    return member_text(object, member_text(object, key) ? key : other_key);
}

static gboolean read_npm(const char *text, GArray *copies, GError **error)
{
    g_autoptr(json_t) lock = json_parse(text, -1, error);
    gboolean is_flat = member_get(lock, "packages") != NULL;
    const char *path;
    json_t *package;
    json_object_foreach(member_get(lock, is_flat ? "packages" : "dependencies"), path, package) {
        const char *modules = is_flat ? g_strrstr(path, MODULES) : path;
        if (!modules || !member_text(package, "version"))
            continue;
        add_copy(copies, g_strdup(modules + (is_flat ? strlen(MODULES) : 0)),
                 g_strdup(member_text(package, "version")),
                 first_text(package, "integrity", "resolved"))
            ->folder = g_strndup(path, (size_t)(modules - path));
    }
    return lock != NULL;
}

static gboolean read_bun(const char *text, GArray *copies, GError **error)
{
    g_autoptr(json_t) lock = jsonc_parse(text, error);
    const char *name;
    json_t *package;
    json_object_foreach(member_get(lock, "packages"), name, package) {
        const char *resolved = json_string_value(json_array_get(package, 0));
        if (resolved && resolved[npm_name_length(resolved)])
            add_copy(copies, g_strndup(resolved, npm_name_length(resolved)),
                     g_strdup(resolved + npm_name_length(resolved) + 1),
                     json_string_value(json_array_get(package, 3)));
    }
    return lock != NULL;
}

/* A key is "name@1.0(peer@2)", with a slash before it until version 9, and "/name/1.0_peer"
 * until 6. */
static void add_pnpm_package(GArray *copies, const char *key, const json_t *package,
                             gboolean is_oldest)
{
    key += *key == '/';
    const char *end = is_oldest ? strrchr(key, '/') : key + npm_name_length(key);
    if (end && *end)
        add_copy(copies, g_strndup(key, (size_t)(end - key)),
                 g_strndup(end + 1, strcspn(end + 1, is_oldest ? "_" : "(")),
                 first_text(member_get(package, "resolution"), "integrity", "tarball"));
}

/* A workspace can resolve a name to another package altogether. */
static void add_pnpm_importer(GArray *copies, json_t *importer)
{
    const char *section, *name;
    json_t *dependencies, *dependency;
    json_object_foreach(importer, section, dependencies)
        json_object_foreach(dependencies, name, dependency) {
            const char *version = member_text(dependency, "version");
            if (version && !g_str_has_prefix(version, "link:"))
                add_copy(copies, g_strdup(name), g_strndup(version, strcspn(version, "(")), NULL);
        }
}

/* Newer ones begin with a document for pnpm's own dependencies. */
static gboolean read_pnpm(const char *text, GArray *copies, GError **error)
{
    const char *last = g_strrstr(text, "\n---");
    g_autoptr(json_t) lock = yaml_tree_read(last ? last : text);
    const char *format = member_text(lock, "lockfileVersion"), *key;
    if (!format)
        return fail(error, ERROR_INPUT, "it is not YAML with a lockfileVersion");
    json_t *each;
    json_object_foreach(member_get(lock, "packages"), key, each)
        add_pnpm_package(copies, key, each, g_ascii_strtod(format, NULL) < 6);
    json_object_foreach(member_get(lock, "importers"), key, each)
        add_pnpm_importer(copies, each);
    return TRUE;
}

static char *yarn_word(const char **at)
{
    gboolean is_quoted = **at == '"';
    const char *start = *at + is_quoted;
    size_t length = strcspn(start, is_quoted ? "\"" : " \t");
    *at = start + length + (is_quoted && start[length]);
    *at += strspn(*at, " \t");
    return g_strndup(start, length);
}

/* Yarn 1 has headings that end in a colon, and indented pairs below them. This gives the shape of
 * the YAML that later versions write. */
static json_t *parse_yarn_classic(const char *text, GError **error)
{
    g_autoptr(json_t) lock = json_object();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    json_t *package = NULL;
    size_t member_indent = 0;
    for (char **line = lines; *line; line++) {
        size_t indent = strspn(g_strchomp(*line), " \t");
        const char *at = *line + indent;
        if (!*at || *at == '#')
            continue;
        if (indent == 0 ? !g_str_has_suffix(at, ":") || !strchr(at + 1, '@') : !package)
            return fail_null(error, ERROR_INPUT, "line %td: not a Yarn lock", line - lines + 1);
        g_autofree char *key = yarn_word(&at), *value = yarn_word(&at);
        if (indent == 0) {
            member_set(lock, key, package = json_object());
            member_indent = 0;
        } else if (member_indent == 0 || indent == member_indent) {
            member_indent = indent;
            member_set_text(package, key, value);
        }
    }
    return g_steal_pointer(&lock);
}

static gboolean read_yarn(const char *text, GArray *copies, GError **error)
{
    gboolean is_yaml = strstr(text, "__metadata") != NULL;
    g_autoptr(json_t) lock = is_yaml ? yaml_tree_read(text) : parse_yarn_classic(text, error);
    if (!lock)
        return is_yaml && fail(error, ERROR_INPUT, "it is not valid YAML");
    const char *key;
    json_t *package;
    json_object_foreach(lock, key, package) {
        if (text_equal(key, "__metadata"))
            continue;
        if (!member_text(package, "version"))
            return fail(error, ERROR_INPUT, "one of its packages has no version");
        add_copy(copies, g_strndup(key, npm_name_length(key)),
                 g_strdup(member_text(package, "version")),
                 is_yaml ? first_text(package, "checksum", "resolution")
                         : first_text(package, "integrity", "resolved"));
    }
    return TRUE;
}

/* uv, Poetry and PDM agree on this much. A source that is a commit is part of the version. */
static gboolean read_python(const char *text, GArray *copies, GError **error)
{
    g_autoptr(json_t) lock = toml_parse(text, error);
    json_t *package;
    size_t i;
    json_array_foreach(member_get(lock, "package"), i, package) {
        const json_t *source = member_get(package, "source");
        const char *name = member_text(package, "name"), *version = member_text(package, "version");
        if (!name || !version)
            continue;
        g_autoptr(json_t) files =
            json_pack("[O?O?O?]", member_get(package, "sdist"), member_get(package, "wheels"),
                      member_get(package, "files"));
        g_autofree char *integrity = g_strconcat("files ", digest_json(files).hex, NULL);
        add_copy(copies, pypi_normal_name(name),
                 g_strjoin(" ", version, first_text(source, "git", "resolved_reference"), NULL),
                 integrity);
    }
    return lock != NULL;
}

static gboolean read_pipenv(const char *text, GArray *copies, GError **error)
{
    g_autoptr(json_t) lock = json_parse(text, -1, error);
    const char *category, *name;
    json_t *packages, *package;
    json_object_foreach(lock, category, packages)
        json_object_foreach(packages, name, package) {
            const char *version = first_text(package, "version", "ref");
            if (!version)
                continue;
            g_autofree char *integrity =
                g_strconcat("files ", digest_json(member_get(package, "hashes")).hex, NULL);
            add_copy(copies, pypi_normal_name(name), g_strdup(version + strspn(version, "=")),
                     integrity);
        }
    return lock != NULL;
}

const InstalledFile installed_files[] = {
    {"npm-shrinkwrap.json", PACKAGE_NPM, read_npm},
    {"package-lock.json", PACKAGE_NPM, read_npm},
    {"pnpm-lock.yaml", PACKAGE_NPM, read_pnpm},
    {"yarn.lock", PACKAGE_NPM, read_yarn},
    {"bun.lock", PACKAGE_NPM, read_bun},
    {"uv.lock", PACKAGE_PYPI, read_python},
    {"poetry.lock", PACKAGE_PYPI, read_python},
    {"pdm.lock", PACKAGE_PYPI, read_python},
    {"Pipfile.lock", PACKAGE_PYPI, read_pipenv},
    {0},
};

static void copy_clear(gpointer data)
{
    InstalledCopy *copy = data;
    g_free(copy->name);
    g_free(copy->version);
    g_free(copy->integrity);
    g_free(copy->folder);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const InstalledCopy *)a)->name, ((const InstalledCopy *)b)->name);
}

GArray *installed_read(const InstalledFile *kind, const char *text, GError **error)
{
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(InstalledCopy));
    g_array_set_clear_func(copies, copy_clear);
    if (!kind->read(text, copies, error))
        return NULL;
    g_array_sort(copies, compare_names);
    return g_steal_pointer(&copies);
}

guint installed_find(const GArray *copies, const char *name)
{
    guint low = 0, high = copies->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (strcmp(g_array_index(copies, InstalledCopy, middle).name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
