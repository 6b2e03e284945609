#include "formats/project/manifest.h"

#include "base/json_write.h"
#include "base/text.h"
#include "formats/project/jsonc.h"
#include "formats/project/toml.h"
#include "record/package_name.h"

#include <string.h>

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-"

static json_t *package_new(const char *ecosystem, const char *name, const char *version)
{
    return json_pack("{ss so so}", "ecosystem", ecosystem, "name", json_text(name), "version",
                     json_text(version));
}

json_t *npm_package_parse(const char *text)
{
    const char *end = text;
    if (*end == '@') {
        end += 1 + strspn(end + 1, NAME_CHARACTERS);
        if (*end++ != '/')
            return NULL;
    }
    size_t length = strspn(end, NAME_CHARACTERS);
    end += length;
    if (length == 0 || *text == '.' || (*end && *end != '@'))
        return NULL;
    g_autofree char *name = g_strndup(text, (size_t)(end - text));
    return package_new("npm", name, end + (*end == '@'));
}

static char *python_name(const char *text, size_t length)
{
    g_autofree char *name = g_strndup(text, length);
    return pypi_normal_name(name);
}

static char *python_extras(const char *start, const char *end)
{
    g_autofree char *list = g_ascii_strdown(start, end - start);
    g_auto(GStrv) names = g_regex_split_simple("\\s*,\\s*", g_strstrip(list), G_REGEX_RAW, 0);
    qsort(names, g_strv_length(names), sizeof *names, text_compare_items);
    return g_strjoinv(",", names);
}

json_t *python_package_parse(const char *text)
{
    text += strspn(text, " \t");
    size_t length = strspn(text, NAME_CHARACTERS);
    const char *rest = text + length + strspn(text + length, " \t");
    if (!g_ascii_isalnum(*text) || (*rest && !strchr("[(<>=!~@;", *rest)))
        return NULL;
    const char *extras_end = *rest == '[' ? strchr(rest, ']') : NULL;
    g_autofree char *extras = extras_end ? python_extras(rest + 1, extras_end) : NULL;
    if (extras_end)
        rest = extras_end + 1;
    g_autoptr(GString) version = g_string_new(NULL);
    for (; *rest && *rest != ';'; rest++)
        if (!strchr(" \t()", *rest))
            g_string_append_c(version, *rest);
    g_autofree char *name = python_name(text, length);
    json_t *package = package_new("pypi", name, version->str + (version->str[0] == '@'));
    if (!text_is_empty(extras))
        member_set_text(package, "extras", extras);
    return package;
}

const char *manifest_exact_version(const json_t *package)
{
    const char *version = member_text(package, "version");
    version += strspn(version, "=v");
    const char *pattern = text_equal(member_text(package, "ecosystem"), "npm")
                              ? "^\\d+\\.\\d+\\.\\d+([-+][\\w.+-]+)?$"
                              : "^\\d[\\w.!+-]*$";
    return g_regex_match_simple(pattern, version, 0, 0) ? version : NULL;
}

json_t *package_json_read(const char *text, GError **error)
{
    static const char *const sections[] = {"dependencies", "devDependencies",
                                           "overrides",    "peerDependencies",
                                           "resolutions",  "optionalDependencies"};
    g_autoptr(json_t) document = jsonc_parse(text, error);
    if (!document)
        return NULL;
    json_t *packages = json_array(), *value;
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        const char *name;
        json_object_foreach(member_get(document, sections[i]), name, value) {
            const char *version = json_string_value(value);
            if (!version)
                continue;
            json_array_append_new(packages, package_new("npm", name, version));
            if (g_str_has_prefix(version, "npm:"))
                json_array_append_new(packages, npm_package_parse(version + strlen("npm:")));
        }
    }
    return packages;
}

static void read_requirement(char *line, json_t *packages, json_t *includes, json_t *indexes)
{
    static const char *const including[] = {"--requirement", "--constraint", "-r", "-c"};
    g_strstrip(g_strdelimit(line, "\t", ' '));
    char *comment = *line == '#' ? line : strstr(line, " #");
    if (comment)
        *comment = '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(including); i++) {
        if (g_str_has_prefix(line, including[i])) {
            char *file = line + strlen(including[i]);
            json_array_append_new(includes, json_text(g_strchomp(file + strspn(file, " ="))));
            return;
        }
    }
    if (g_regex_match_simple("^(-[if]|--((extra-)?index-url|find-links))", line, G_REGEX_RAW, 0)) {
        json_array_append_new(indexes, json_text(g_strchomp(line)));
        return;
    }
    char *options = strstr(line, " --");
    if (options)
        *options = '\0';
    const char *egg = strstr(line, "#egg=");
    if (!egg) {
        json_array_append_new(packages, python_package_parse(line));
        return;
    }
    egg += strlen("#egg=");
    g_autofree char *name = python_name(egg, strspn(egg, NAME_CHARACTERS));
    json_array_append_new(packages, package_new("pypi", name, g_strchomp(line)));
}

json_t *requirements_read(const char *text, json_t *includes)
{
    json_t *packages = json_array();
    g_autoptr(json_t) indexes = json_array();
    g_autoptr(GString) joined = g_string_new(NULL);
    g_auto(GStrv) lines = g_regex_split_simple("\\R", text, 0, 0);
    for (char **line = lines; *line; line++) {
        gboolean goes_on = g_str_has_suffix(*line, "\\") && (*line)[strspn(*line, " \t")] != '#';
        g_string_append_len(joined, *line, (gssize)strlen(*line) - goes_on);
        if (goes_on && line[1])
            continue;
        read_requirement(joined->str, packages, includes, indexes);
        g_string_truncate(joined, 0);
    }
    /* Another index can give other code under the same name and version. */
    g_autofree char *index = json_list_join(indexes, " ");
    for (size_t i = 0; *index && i < json_array_size(packages); i++)
        member_set_text(json_array_get(packages, i), "index", index);
    return packages;
}

/* A list of requirements, or a table from names to versions or sources. */
static void add_declared(json_t *packages, json_t *declared)
{
    json_t *value;
    const char *key;
    size_t i;
    json_array_foreach(declared, i, value)
        if (json_is_string(value))
            json_array_append_new(packages, python_package_parse(json_string_value(value)));
    json_object_foreach(declared, key, value) {
        g_autofree char *name = pypi_normal_name(key);
        g_autofree char *version = json_is_string(value) ? g_strdup(json_string_value(value))
                                                         : json_write(value, JSON_STYLE_CANONICAL);
        json_array_append_new(packages, package_new("pypi", name, version));
    }
}

/* `path` is a NULL-ended list of keys, in which "*" is every key. */
static void add_at(json_t *packages, json_t *table, char **path)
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

json_t *pyproject_read(const char *text, GError **error)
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
    g_autoptr(json_t) document = toml_parse(text, error);
    if (!document)
        return NULL;
    json_t *packages = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_auto(GStrv) path = g_strsplit(places[i], ".", -1);
        add_at(packages, document, path);
    }
    return packages;
}
