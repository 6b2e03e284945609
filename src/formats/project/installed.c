#include "formats/project/installed.h"

#include "base/text.h"
#include "formats/project/manifest.h"
#include "formats/project/toml.h"

#include <string.h>

#define MODULES "node_modules/"

/* Borrowed. */
static json_t *add_copy(json_t *installed, const char *name, const char *version)
{
    if (!member_get(installed, name))
        member_set(installed, name, json_array());
    json_t *copy = json_pack("{so}", "version", json_text(version));
    json_array_append_new(member_get(installed, name), copy);
    return copy;
}

static json_t *read_npm(const char *text, GError **error)
{
    g_autoptr(json_t) lock = json_parse(text, -1, error);
    json_t *installed = lock ? json_object() : NULL, *package;
    const char *path;
    json_object_foreach(member_get(lock, "packages"), path, package) {
        const char *modules = g_strrstr(path, MODULES);
        if (!modules || !member_text(package, "version"))
            continue;
        json_t *copy =
            add_copy(installed, modules + strlen(MODULES), member_text(package, "version"));
        member_set_text(copy, "integrity", member_text(package, "integrity"));
        member_set(copy, "folder", json_stringn(path, (size_t)(modules - path)));
    }
    return installed;
}

/* Both files are written by programs, a package to a heading. `pattern` captures a name and
 * version. */
static json_t *read_headings(const char *pattern, const char *text)
{
    json_t *installed = json_object();
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *version = g_match_info_fetch(match, 2);
        add_copy(installed, name, version);
    }
    return installed;
}

#define NPM_NAME "((?:@[a-zA-Z0-9_.-]++/)?[a-zA-Z0-9_.-]++)"

static json_t *read_pnpm(const char *text, G_GNUC_UNUSED GError **error)
{
    return read_headings("^  '?/?" NPM_NAME "@([^\\s('\"]+?)(?=[(']|:\\s)", text);
}

static json_t *read_yarn(const char *text, G_GNUC_UNUSED GError **error)
{
    return read_headings("^\"?" NPM_NAME "@[^\\r\\n]*+\\r?\\n  version:? \"?([^\\s\"]+)", text);
}

/* uv, Poetry and PDM agree on this much. A source that is a commit is part of the version. */
static json_t *read_python(const char *text, GError **error)
{
    g_autoptr(json_t) lock = toml_parse(text, error);
    json_t *installed = lock ? json_object() : NULL, *package;
    size_t i;
    json_array_foreach(member_get(lock, "package"), i, package) {
        const json_t *source = member_get(package, "source");
        const char *name = member_text(package, "name"), *version = member_text(package, "version");
        const char *commit =
            member_text(source, member_get(source, "git") ? "git" : "resolved_reference");
        g_autoptr(json_t) named = name && version ? python_package_parse(name) : NULL;
        g_autofree char *exact = named ? g_strjoin(" ", version, commit, NULL) : NULL;
        if (named)
            add_copy(installed, member_text(named, "name"), exact);
    }
    return installed;
}

const InstalledFile installed_files[] = {
    {"npm-shrinkwrap.json", "npm", read_npm}, {"package-lock.json", "npm", read_npm},
    {"pnpm-lock.yaml", "npm", read_pnpm},     {"yarn.lock", "npm", read_yarn},
    {"uv.lock", "pypi", read_python},         {"poetry.lock", "pypi", read_python},
    {"pdm.lock", "pypi", read_python},        {0},
};
