#include "record/package.h"

#include "base/text.h"
#include "record/package_name.h"

#include <stdlib.h>
#include <string.h>

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-"
#define IMAGE_HUB "docker.io"
#define IMAGE_DIGEST_PREFIX "sha256:"
#define IMAGE_DIGEST_DIGITS 64

const char *package_ecosystem_name(PackageEcosystem ecosystem)
{
    static const char *const names[] = {"npm", "pypi", "oci"};
    return names[ecosystem];
}

Package *package_new(PackageEcosystem ecosystem, const char *name, const char *version)
{
    Package *package = g_new(Package, 1);
    *package = (Package){
        .ecosystem = ecosystem,
        .name = ecosystem == PACKAGE_PYPI ? pypi_normal_name(name) : g_strdup(name),
        .version = g_strdup(version ? version : ""),
    };
    return package;
}

Package *package_copy(const Package *package)
{
    Package *copy = package_new(package->ecosystem, package->name, package->version);
    copy->registry = g_strdup(package->registry);
    copy->extras = g_strdup(package->extras);
    return copy;
}

void package_free(Package *package)
{
    if (!package)
        return;
    g_free(package->name);
    g_free(package->version);
    g_free(package->registry);
    g_free(package->extras);
    g_free(package);
}

GPtrArray *packages_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)package_free);
}

/* Where the name ends, or NULL. */
static const char *npm_name_end(const char *text)
{
    const char *end = text;
    if (*end == '@') {
        end += 1 + strspn(end + 1, NAME_CHARACTERS);
        if (end == text + 1 || *end++ != '/')
            return NULL;
    }
    size_t length = strspn(end, NAME_CHARACTERS);
    end += length;
    return length == 0 || *text == '.' || (*end && *end != '@') ? NULL : end;
}

static Package *parse_npm(const char *text)
{
    text += g_str_has_prefix(text, "npm:") ? strlen("npm:") : 0;
    const char *end = npm_name_end(text);
    if (end && g_str_has_prefix(end, "@npm:"))
        end = npm_name_end(text = end + strlen("@npm:"));
    if (!end)
        return NULL;
    g_autofree char *name = g_strndup(text, (size_t)(end - text));
    return package_new(PACKAGE_NPM, name, end + (*end == '@'));
}

static char *python_extras(const char *start, const char *end)
{
    g_autofree char *list = g_ascii_strdown(start, end - start);
    g_auto(GStrv) names = g_strsplit(g_strstrip(list), ",", -1);
    for (char **name = names; *name; name++)
        g_strstrip(*name);
    qsort(names, g_strv_length(names), sizeof *names, text_compare_items);
    return *names ? g_strjoinv(",", names) : NULL;
}

static Package *parse_python(const char *text)
{
    text += strspn(text, " \t");
    size_t length = strspn(text, NAME_CHARACTERS);
    const char *rest = text + length + strspn(text + length, " \t");
    if (!g_ascii_isalnum(*text) || (*rest && !strchr("[(<>=!~@;", *rest)))
        return NULL;
    const char *extras_end = *rest == '[' ? strchr(rest, ']') : NULL;
    g_autoptr(GString) version = g_string_new(NULL);
    for (const char *at = extras_end ? extras_end + 1 : rest; *at && *at != ';'; at++)
        if (!strchr(" \t()", *at))
            g_string_append_c(version, *at);
    g_autofree char *name = g_strndup(text, length);
    Package *package = package_new(PACKAGE_PYPI, name, version->str + (version->str[0] == '@'));
    package->extras = extras_end ? python_extras(rest + 1, extras_end) : NULL;
    return package;
}

/* The hub has several host names, and lets its host and "library/" be left out. */
static char *image_name(const char *given)
{
    static const char *const hubs[] = {IMAGE_HUB, "index." IMAGE_HUB, "registry-1." IMAGE_HUB,
                                       "registry.hub.docker.com"};
    g_autofree char *name = g_ascii_strdown(given, -1);
    g_autofree char *host = g_strndup(name, strcspn(name, "/"));
    gboolean has_host = strchr(name, '/') && (strpbrk(host, ".:") || text_equal(host, "localhost"));
    const char *path = has_host ? strchr(name, '/') + 1 : name;
    if (has_host && g_str_has_suffix(host, ":443"))
        *strrchr(host, ':') = '\0';
    if (has_host && text_position(host, hubs, G_N_ELEMENTS(hubs)) < 0)
        return g_strconcat(host, "/", path, NULL);
    return g_strconcat(IMAGE_HUB "/", strchr(path, '/') ? "" : "library/", path, NULL);
}

static Package *parse_image(const char *text)
{
    if (!g_ascii_isalnum(*text) || text[strspn(text, NAME_CHARACTERS "/:@")] || strstr(text, "//"))
        return NULL;
    const char *digest = strchr(text, '@');
    g_autofree char *given = g_strndup(text, strcspn(text, "@"));
    char *tag = strchr(strrchr(given, '/') ? strrchr(given, '/') : given, ':');
    if (tag)
        *tag++ = '\0';
    g_autofree char *name = image_name(given);
    return package_new(PACKAGE_IMAGE, name, digest ? digest + 1 : tag);
}

Package *package_parse(PackageEcosystem ecosystem, const char *text)
{
    static Package *(*const parsers[])(const char *) = {parse_npm, parse_python, parse_image};
    return parsers[ecosystem](text);
}

static char *purl_qualifier(const char *purl, const char *name)
{
    const char *query = strchr(purl, '?');
    g_autoptr(GHashTable) qualifiers =
        query ? g_uri_parse_params(query + 1, (gssize)strcspn(query + 1, "#"), "&",
                                   G_URI_PARAMS_CASE_INSENSITIVE, NULL)
              : NULL;
    return qualifiers ? g_strdup(g_hash_table_lookup(qualifiers, name)) : NULL;
}

/* A docker purl's repository_url is a host, and an oci purl's is the whole name. */
static Package *image_from_purl(const char *path, const char *repository, gboolean is_whole_name)
{
    const char *version = strchr(path, '@');
    g_autofree char *name = g_strndup(path, strcspn(path, "@"));
    if (repository && strstr(repository, "://"))
        repository = strstr(repository, "://") + strlen("://");
    g_autofree char *whole = !repository     ? g_strdup(name)
                             : is_whole_name ? g_strdup(repository)
                                             : g_build_path("/", repository, name, NULL);
    gboolean is_tag = version && !strchr(version, ':');
    g_autofree char *text =
        g_strconcat(whole, is_tag ? ":" : "", version ? version + is_tag : NULL, NULL);
    return parse_image(text);
}

Package *package_from_purl(const char *purl)
{
    if (g_ascii_strncasecmp(purl, "pkg:", strlen("pkg:")) != 0)
        return NULL;
    purl += strlen("pkg:") + strspn(purl + strlen("pkg:"), "/");
    g_autofree char *type = g_ascii_strdown(purl, (gssize)strcspn(purl, "/"));
    g_autofree char *whole = g_uri_unescape_segment(purl, purl + strcspn(purl, "?#"), NULL);
    if (!whole || !strchr(whole, '/') || !g_utf8_validate(whole, -1, NULL))
        return NULL;
    const char *path = strchr(whole, '/') + 1;
    g_autofree char *repository = purl_qualifier(purl, "repository_url");
    if (text_equal(type, "docker") || text_equal(type, "oci"))
        return image_from_purl(path, repository, text_equal(type, "oci"));
    Package *package = text_equal(type, "npm")    ? parse_npm(path)
                       : text_equal(type, "pypi") ? parse_python(path)
                                                  : NULL;
    if (package && !text_is_empty(repository))
        package->registry = g_steal_pointer(&repository);
    return package;
}

static void append_registry(GString *purl, const char *registry)
{
    const char *host = strstr(registry, "://") ? strstr(registry, "://") + strlen("://") : registry;
    const char *user_end = g_strrstr_len(host, (gssize)strcspn(host, "/?#"), "@");
    const char *rest = user_end ? user_end + 1 : host;
    g_autofree char *bare = g_strdup_printf("%.*s%.*s", (int)(host - registry), registry,
                                            (int)strcspn(rest, "?#"), rest);
    g_string_append_uri_escaped(g_string_append(purl, "?repository_url="), bare, "/:", FALSE);
}

char *package_purl(const Package *package)
{
    gboolean is_image = package->ecosystem == PACKAGE_IMAGE;
    const char *last = is_image ? strrchr(package->name, '/') : NULL;
    GString *purl = g_string_new(NULL);
    g_string_printf(purl, "pkg:%s/", package_ecosystem_name(package->ecosystem));
    g_string_append_uri_escaped(purl, last ? last + 1 : package->name, "/", FALSE);
    const char *version = package_exact_version(package);
    if (version)
        g_string_append_uri_escaped(g_string_append_c(purl, '@'), version, NULL, FALSE);
    if (is_image || package->registry)
        append_registry(purl, is_image ? package->name : package->registry);
    return g_string_free(purl, FALSE);
}

static gboolean is_semantic_version(const char *text)
{
    for (int part = 0; part < 3; part++) {
        size_t digits = strspn(text, G_CSET_DIGITS);
        if (digits == 0 || (part < 2 && text[digits] != '.'))
            return FALSE;
        text += digits + (part < 2);
    }
    return !*text || (strchr("-+", *text) && text[1] && !text[strspn(text, NAME_CHARACTERS "+")]);
}

const char *package_exact_version(const Package *package)
{
    const char *version = package->version;
    if (package->ecosystem == PACKAGE_IMAGE)
        return g_str_has_prefix(version, IMAGE_DIGEST_PREFIX) &&
                       strlen(version) == strlen(IMAGE_DIGEST_PREFIX) + IMAGE_DIGEST_DIGITS
                   ? version
                   : NULL;
    version += strspn(version, "=v");
    if (package->ecosystem == PACKAGE_NPM)
        return is_semantic_version(version) ? version : NULL;
    return g_ascii_isdigit(*version) && !version[strspn(version, NAME_CHARACTERS "!+")] ? version
                                                                                        : NULL;
}

gboolean package_is_fetched_directly(const Package *package)
{
    return package->ecosystem != PACKAGE_IMAGE && strpbrk(package->version, "/:") != NULL;
}
