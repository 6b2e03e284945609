#include "formats/project/fetch_settings.h"

#include "formats/project/declaring.h"

#include <string.h>

#define NPM_MEMBERS                                                                                \
    "*registry *proxy ca ca[] cafile strict-ssl *script-shell node-options git userconfig "        \
    "globalconfig prefix cache tag before *pnpmfile yarn-path onload-script ignore-scripts"
#define PIP_MEMBERS "*index* find-links trusted-host proxy cert constraint other?lines"

const FetchFile fetch_files[] = {
    {".npmrc", PACKAGE_NPM, NPM_MEMBERS},
    {".yarnrc", PACKAGE_NPM, NPM_MEMBERS},
    {".yarnrc.yml", PACKAGE_NPM,
     "*registryserver *proxy yarnpath plugins enablestrictssl *cafilepath"},
    {"pnpm-workspace.yaml", PACKAGE_NPM,
     "registry registries.* *proxy nodeoptions scriptshell *pnpmfile"},
    {"bunfig.toml", PACKAGE_NPM, "preload install.registry* install.scopes.* install.ca*"},
    {"pip.conf", PACKAGE_PYPI, PIP_MEMBERS},
    {"pip.ini", PACKAGE_PYPI, PIP_MEMBERS},
    {".pip/pip.conf", PACKAGE_PYPI, PIP_MEMBERS},
    {"uv.toml", PACKAGE_PYPI, "*index* *find-links *insecure-host *install-mirror"},
    {"pyproject.toml", PACKAGE_PYPI,
     "tool.uv.*index* tool.uv.*find-links tool.uv.*insecure-host tool.uv.*install-mirror "
     "tool.poetry.source tool.pdm.source"},
    {0},
};

static void add_members(json_t *settings, const char *patterns, const char *prefix,
                        const json_t *object)
{
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)object, name, value) {
        g_autofree char *path = g_strconcat(prefix, name, NULL);
        g_autofree char *below = g_strconcat(path, ".", NULL);
        if (json_is_object(value))
            add_members(settings, patterns, below, value);
        else if (name_fits(path, patterns))
            json_object_set(settings, path, value);
    }
}

json_t *fetch_settings_of(const FetchFile *kind, const json_t *document)
{
    json_t *settings = json_object();
    add_members(settings, kind->members, "", document);
    return settings;
}

static const char *address_in(const json_t *value)
{
    /* uv's explicit indexes serve only the packages that name them. */
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!member_get(json_array_get(value, i), "explicit"))
            return address_in(json_array_get(value, i));
    return json_is_object(value) ? member_text(value, "url") : json_string_value(value);
}

const char *fetch_settings_registry(const json_t *settings, const Package *package)
{
    g_autofree char *scope =
        *package->name == '@'
            ? g_ascii_strdown(package->name + 1, (gssize)strcspn(package->name + 1, "/"))
            : NULL;
    g_autofree char *scoped = scope ? g_strdup_printf("@%s:registry npmscopes.%s.npmregistryserver "
                                                      "install.scopes.*%s install.scopes.*%s.url",
                                                      scope, scope, scope, scope)
                                    : g_strdup("");
    const char *const patterns[] = {
        scoped,
        "registry npmregistryserver install.registry install.registry.url *index *index-url"};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        const char *name;
        json_t *value;
        json_object_foreach((json_t *)settings, name, value)
            if (name_fits(name, patterns[i]) && !name_fits(name, "*no-index *extra-index-url") &&
                address_in(value))
                return address_in(value);
    }
    return NULL;
}
