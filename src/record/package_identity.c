/* Telling whether two packages are one, and reading one that a person has typed. */
#include "record/package.h"

#include "base/text.h"

#include <string.h>

Package *package_with_version(const Package *package, const char *version)
{
    Package *copy = package_copy(package);
    g_free(copy->version);
    copy->version = g_strdup(version ? version : "");
    return copy;
}

char *package_purl_without_version(const Package *package)
{
    g_autoptr(Package) bare = package_with_version(package, NULL);
    for (size_t end = bare->registry ? strlen(bare->registry) : 0;
         end > 0 && bare->registry[end - 1] == '/'; end--)
        bare->registry[end - 1] = '\0';
    return package_purl(bare);
}

char *package_purl_as_asked(const Package *package)
{
    GString *purl = g_string_new(NULL);
    g_autofree char *plain = package_purl(package);
    size_t end = strcspn(plain, "?");
    g_string_append_len(purl, plain, (gssize)end);
    /* An address may hold a secret, and no registry has that release anyway. */
    const char *asked = package_is_fetched_directly(package) ? "elsewhere" : package->version;
    if (*asked && !package_exact_version(package))
        g_string_append_uri_escaped(g_string_append_c(purl, '@'), asked, NULL, FALSE);
    return g_string_free(g_string_append(purl, plain + end), FALSE);
}

/* Without its scheme, credentials, usual port, or the last part that Python's installers add. */
static char *plain_address(const char *registry)
{
    const char *host = strstr(registry, "://") ? strstr(registry, "://") + strlen("://") : registry;
    const char *user_end = g_strrstr_len(host, (gssize)strcspn(host, "/"), "@");
    host = user_end ? user_end + 1 : host;
    GString *plain = g_string_ascii_down(g_string_new_len(host, (gssize)strcspn(host, "?#")));
    g_string_replace(g_string_append_c(plain, '/'), ":443/", "/", 1);
    while (g_str_has_suffix(plain->str, "/"))
        g_string_truncate(plain, plain->len - 1);
    if (g_str_has_suffix(plain->str, "/simple"))
        g_string_truncate(plain, plain->len - strlen("/simple"));
    return g_string_free(plain, FALSE);
}

gboolean package_registries_equal(const char *a, const char *b)
{
    g_autofree char *first = a ? plain_address(a) : NULL, *second = b ? plain_address(b) : NULL;
    return text_equal(first, second);
}

gboolean packages_are_one(const Package *a, const Package *b)
{
    return a->ecosystem == b->ecosystem && g_ascii_strcasecmp(a->name, b->name) == 0 &&
           package_registries_equal(a->registry, b->registry);
}

static const struct {
    const char *prefix;
    PackageEcosystem ecosystem;
} schemes[] = {{"npm:", PACKAGE_NPM},
               {"pypi:", PACKAGE_PYPI},
               {"oci:", PACKAGE_IMAGE},
               {"docker:", PACKAGE_IMAGE},
               {"pkg:"}};

static int scheme_of(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(schemes); i++)
        if (g_ascii_strncasecmp(text, schemes[i].prefix, strlen(schemes[i].prefix)) == 0)
            return (int)i;
    return -1;
}

gboolean package_has_scheme(const char *text)
{
    return scheme_of(text) >= 0;
}

Package *package_from_text(const char *text)
{
    int scheme = scheme_of(text);
    if (scheme < 0 || scheme == G_N_ELEMENTS(schemes) - 1)
        return package_from_purl(text);
    text += strlen(schemes[scheme].prefix);
    return package_parse(schemes[scheme].ecosystem, text + strspn(text, "/"));
}
