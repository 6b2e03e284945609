#include "collect/releases/installer_config.h"

#include "base/text.h"
#include "formats/project/toml.h"
#include "formats/text_file.h"

#include <string.h>

#define MAX_CONFIG_BYTES ((size_t)1024 * 1024)

static const char *first_variable(const char *const *names)
{
    for (; *names; names++)
        if (!text_is_empty(g_getenv(*names)))
            return g_getenv(*names);
    return NULL;
}

#define FIRST_VARIABLE(...) first_variable((const char *const[]){__VA_ARGS__, NULL})

static char *config_text(const char *path)
{
    return path && g_file_test(path, G_FILE_TEST_IS_REGULAR)
               ? text_file_read(path, MAX_CONFIG_BYTES, NULL)
               : NULL;
}

/* The last value of a key in npm's or pip's kind of file, in whatever section. The caller frees. */
static char *config_value(const char *path, const char *key)
{
    g_autofree char *text = config_text(path);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    const char *found = NULL;
    for (char **line = lines; *line; line++) {
        char *sign = strchr(*line, '=');
        if (!sign)
            continue;
        *sign = '\0';
        if (text_equal(g_strstrip(*line), key))
            found = g_strstrip(g_strdelimit(sign + 1, "\"'", ' '));
    }
    return text_is_empty(found) ? NULL : g_strdup(found);
}

static gboolean append_variable(const GMatchInfo *match, GString *out, G_GNUC_UNUSED gpointer data)
{
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_string_append(out, g_getenv(name) ? g_getenv(name) : "");
    return FALSE;
}

/* Only the user's own file may name a variable, or a project could have one sent to its host. */
static char *npm_user_value(const char *key)
{
    const char *named = FIRST_VARIABLE("npm_config_userconfig", "NPM_CONFIG_USERCONFIG");
    g_autofree char *path =
        named ? g_strdup(named) : g_build_filename(g_get_home_dir(), ".npmrc", NULL);
    g_autofree char *value = config_value(path, key);
    g_autoptr(GRegex) variable = g_regex_new("\\$\\{(\\w+)\\??\\}", 0, 0, NULL);
    return value ? g_regex_replace_eval(variable, value, -1, 0, 0, append_variable, NULL, NULL)
                 : NULL;
}

static char *npm_value(const char *key)
{
    g_autofree char *variable = g_strconcat("npm_config_", key, NULL);
    g_autofree char *capitals = g_ascii_strup(variable, -1);
    const char *given = FIRST_VARIABLE(variable, capitals);
    char *value = given ? g_strdup(given) : config_value(".npmrc", key);
    return value ? value : npm_user_value(key);
}

char *installer_scope_registry(const Package *package)
{
    const char *name = package->name;
    g_autofree char *scoped = g_strdup_printf("%.*s:registry", (int)strcspn(name, "/"), name);
    return package->ecosystem == PACKAGE_NPM && *name == '@' ? npm_value(scoped) : NULL;
}

static char *npm_registry(const Package *package)
{
    char *registry = installer_scope_registry(package);
    return registry ? registry : npm_value("registry");
}

char *installer_npm_authorization(const char *registry)
{
    if (!strstr(registry, "//"))
        return NULL;
    g_autoptr(GString) place = g_string_new(strstr(registry, "//"));
    for (; place->len > strlen("//");
         g_string_truncate(place, (size_t)(strrchr(place->str, '/') - place->str))) {
        g_autofree char *token_key = g_strconcat(place->str, "/:_authToken", NULL),
                        *basic_key = g_strconcat(place->str, "/:_auth", NULL);
        g_autofree char *token = npm_user_value(token_key), *basic = npm_user_value(basic_key);
        if (!text_is_empty(token) || !text_is_empty(basic))
            return g_strconcat(token ? "Bearer " : "Basic ", token ? token : basic, NULL);
    }
    return NULL;
}

/* uv tries the indexes that it is given before the default one. */
static char *uv_index(const char *path)
{
    g_autofree char *text = config_text(path);
    g_autoptr(json_t) config = text ? toml_parse(text, NULL) : NULL;
    size_t i;
    const json_t *index;
    json_array_foreach(member_get(config, "index"), i, index)
        if (!text_equal(member_text(index, "explicit"), "true") && member_text(index, "url"))
            return g_strdup(member_text(index, "url"));
    return g_strdup(member_text(config, "index-url"));
}

static char *python_index(void)
{
    const char *given =
        FIRST_VARIABLE("UV_INDEX", "UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL");
    if (given) {
        /* UV_INDEX is a list, whose items may be NAME=URL. */
        given += given[strcspn(given, "=:")] == '=' ? strcspn(given, "=") + 1 : 0;
        return g_strndup(given, strcspn(given, " "));
    }
    g_autofree char *uv = g_build_filename(g_get_user_config_dir(), "uv", "uv.toml", NULL);
    g_autofree char *pip = g_build_filename(g_get_user_config_dir(), "pip", "pip.conf", NULL);
    g_autofree char *old_pip = g_build_filename(g_get_home_dir(), ".pip", "pip.conf", NULL);
    const char *const uv_files[] = {g_getenv("UV_CONFIG_FILE"), uv, "/etc/uv/uv.toml"};
    const char *const pip_files[] = {g_getenv("PIP_CONFIG_FILE"), pip, old_pip, "/etc/pip.conf"};
    char *index = NULL;
    for (size_t i = 0; !index && i < G_N_ELEMENTS(uv_files); i++)
        index = uv_index(uv_files[i]);
    for (size_t i = 0;
         !index && i < G_N_ELEMENTS(pip_files) && !text_equal(pip_files[0], "/dev/null"); i++)
        if (!(index = config_value(pip_files[i], "index-url")))
            index = config_value(pip_files[i], "index_url");
    return index;
}

char *installer_registry(const Package *package)
{
    return package->ecosystem == PACKAGE_NPM    ? npm_registry(package)
           : package->ecosystem == PACKAGE_PYPI ? python_index()
                                                : NULL;
}
