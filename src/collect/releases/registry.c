#include "collect/releases/protocol.h"

#include "base/text.h"
#include "collect/releases/installer_config.h"
#include "collect/sources/releases.h"
#include "formats/releases/files.h"
#include "formats/sources/release.h"

#include <string.h>

#define MAX_VERSION_LIST_BYTES (48 * MEBIBYTE)

enum {
    DOWNLOAD_TIMEOUTS = 6, /* a large body may take this many times the limit for a request */
    MAX_GRAPH_NODES = 5000,
};

static const Quota quota = {"package_registry", "release"};

void registries_clear(Registries *registries)
{
    for (size_t i = 0; i < G_N_ELEMENTS(registries->named_by_depsdev); i++)
        g_free(registries->named_by_depsdev[i]);
}

static const char *configured_registry(const Registries *registries, PackageEcosystem ecosystem)
{
    return settings_text(registries->survey->fetcher->settings, ecosystem == PACKAGE_NPM
                                                                    ? "sources.npm_registry_url"
                                                                    : "sources.pypi_index_url");
}

/* The address that the launch or the user gives, or NULL. The caller frees. */
static char *given_registry(const Registries *registries, const Package *package)
{
    return package->registry          ? g_strdup(package->registry)
           : registries->follows_user ? installer_registry(package)
                                      : NULL;
}

static char *depsdev_path(const Package *package, const char *version, const char *ending)
{
    g_autofree char *name = url_part(package->name), *encoded = version ? url_part(version) : NULL;
    return g_strconcat("/v3/systems/", package_ecosystem_name(package->ecosystem), "/packages/",
                       name, version ? "/versions/" : NULL, encoded, ending, NULL);
}

static char *ask_depsdev_for_registry(Survey *survey, const Package *package, GError **error)
{
    g_autofree char *path = depsdev_path(package, NULL, NULL);
    g_autoptr(json_t) listing = depsdev_get(survey, path, error);
    const char *version = depsdev_default_version(listing);
    g_autofree char *version_path = version ? depsdev_path(package, version, NULL) : NULL;
    g_autoptr(json_t) body = version ? depsdev_get(survey, version_path, error) : NULL;
    const char *registry = json_string_value(json_array_get(member_get(body, "registries"), 0));
    if (text_is_web_url(registry))
        return g_strdup(registry);
    if (*error && !survey_found_nothing(*error))
        return NULL;
    g_clear_error(error);
    return fail_null(error, ERROR_CONFLICT,
                     "deps.dev names no registry for it; set sources.%s to ask one directly",
                     package->ecosystem == PACKAGE_NPM ? "npm_registry_url" : "pypi_index_url");
}

gboolean registries_is_public(Registries *registries, PackageEcosystem ecosystem, const char *url,
                              GError **error)
{
    static const char *const well_known[] = {
        [PACKAGE_NPM] = "express", [PACKAGE_PYPI] = "requests"};
    if (package_registries_equal(url, configured_registry(registries, ecosystem)))
        return TRUE;
    char **named = &registries->named_by_depsdev[ecosystem];
    if (!*named && !registries->has_asked_depsdev[ecosystem]) {
        g_autoptr(Package) package = package_new(ecosystem, well_known[ecosystem], NULL);
        g_autoptr(GError) cause = NULL;
        registries->has_asked_depsdev[ecosystem] = TRUE;
        if (!(*named = ask_depsdev_for_registry(registries->survey, package, &cause)))
            g_propagate_error(error, g_steal_pointer(&cause));
    }
    return package_registries_equal(url, *named);
}

char *registries_configured(const Registries *registries, const Package *package)
{
    char *given = given_registry(registries, package);
    return given ? given : g_strdup(configured_registry(registries, package->ecosystem));
}

Package *registries_place(Registries *registries, const Package *package)
{
    Package *placed = package_copy(package);
    g_autofree char *given =
        package->ecosystem == PACKAGE_IMAGE ? NULL : given_registry(registries, package);
    g_clear_pointer(&placed->registry, g_free);
    if (given && !registries_is_public(registries, package->ecosystem, given, NULL))
        placed->registry = g_steal_pointer(&given);
    return placed;
}

static char *choose_registry(Registries *registries, const Package *package, GError **error)
{
    char *configured = registries_configured(registries, package),
         **named = &registries->named_by_depsdev[package->ecosystem];
    if (!configured && !*named)
        *named = ask_depsdev_for_registry(registries->survey, package, error);
    return configured ? configured : g_strdup(*named);
}

static void link_clear(RegistryLink *link)
{
    g_free(link->url);
    g_free(link->authorization);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RegistryLink, link_clear)

static RegistryLink link_to(const Registries *registries, PackageEcosystem ecosystem,
                            const char *address)
{
    g_autofree char *whole =
        strstr(address, "://") ? g_strdup(address) : g_strconcat("https://", address, NULL);
    g_autoptr(GUri) uri =
        g_uri_parse(whole, G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED_PATH, NULL);
    RegistryLink link = {registries->survey,
                         uri ? g_uri_to_string_partial(uri, G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY |
                                                                G_URI_HIDE_FRAGMENT)
                             : g_strdup("")};
    for (size_t end = strlen(link.url); end > 0 && link.url[end - 1] == '/'; end--)
        link.url[end - 1] = '\0';
    const char *user = uri ? g_uri_get_userinfo(uri) : NULL;
    g_autofree char *basic = user ? g_base64_encode((const guchar *)user, strlen(user)) : NULL;
    g_autofree char *token = !user && registries->follows_user && ecosystem == PACKAGE_NPM
                                 ? installer_npm_authorization(link.url)
                                 : NULL;
    if (basic || token)
        link.authorization = g_strconcat("Authorization: ", basic ? "Basic " : token, basic, NULL);
    return link;
}

static gboolean has_origin_of(const char *url, const char *other)
{
    const char *host = strstr(other, "://");
    size_t length =
        host ? (size_t)(host - other) + strlen("://") + strcspn(host + strlen("://"), "/") : 0;
    return host && g_ascii_strncasecmp(url, other, length) == 0 && strchr("/?", url[length]);
}

NetResponse *registry_get(const RegistryLink *link, const char *url, const char *accept,
                          size_t max_bytes, GError **error)
{
    g_autofree char *accepting = accept ? g_strconcat("Accept: ", accept, NULL) : NULL;
    NetRequest request = {
        .url = url,
        .headers = (const char *const[]){accepting, NULL},
        .secret_headers =
            (const char *const[]){has_origin_of(url, link->url) ? link->authorization : NULL, NULL},
        .max_bytes = max_bytes,
        .timeout_seconds =
            max_bytes ? DOWNLOAD_TIMEOUTS *
                            settings_number(link->survey->fetcher->settings, "net.timeout_seconds")
                      : 0,
    };
    return survey_fetch(link->survey, &quota, &request, error);
}

NetResponse *registry_get_listing(const RegistryLink *link, const char *url, const char *accept,
                                  GError **error)
{
    g_autoptr(NetResponse) response =
        registry_get(link, url, accept, MAX_VERSION_LIST_BYTES, error);
    if (response && (response->status == 404 || response->status == 410))
        return fail_null(error, ERROR_NOT_FOUND, "the registry has no such package");
    if (response && !net_response_is_success(response))
        return survey_fail_null(
            error, SURVEY_FAILED, "the registry answered HTTP %d%s", response->status,
            response->status == 401 || response->status == 403 ? ": it wants credentials" : "");
    return g_steal_pointer(&response);
}

Release *registry_lacks_version(GError **error)
{
    return fail_null(error, ERROR_NOT_FOUND, "the registry has no such version");
}

static Release *resolve(Registries *registries, const Package *package, GError **error)
{
    if (package->ecosystem == PACKAGE_IMAGE)
        return image_resolve(registries->survey, package, error);
    if (package_is_fetched_directly(package))
        return fail_null(error, ERROR_INPUT,
                         "it comes from an address or a path, so no registry has its release");
    g_autoptr(Package) placed = registries_place(registries, package);
    g_autofree char *address = choose_registry(registries, package, error);
    if (!address)
        return NULL;
    g_auto(RegistryLink) link = link_to(registries, package->ecosystem, address);
    Release *release =
        (package->ecosystem == PACKAGE_NPM ? npm_resolve : pypi_resolve)(&link, placed, error);
    if (release)
        release->source = g_steal_pointer(&address);
    return release;
}

Release *registries_resolve(Registries *registries, const Package *package, GError **error)
{
    GError *cause = NULL;
    Release *release = resolve(registries, package, &cause);
    if (!release)
        g_propagate_error(error, cause);
    return release;
}

GBytes *registries_download(const Registries *registries, const Release *release, GError **error)
{
    g_auto(RegistryLink) link = link_to(registries, release->package->ecosystem, release->source);
    g_autoptr(GError) cause = NULL;
    g_autoptr(NetResponse) response =
        registry_get(&link, release->url, NULL, PACKAGE_MAX_ARCHIVE_BYTES, &cause);
    if (survey_error_is(cause, SURVEY_TOO_LARGE))
        return fail_null(error, ERROR_INPUT, "the archive is larger than the limit of %zu MiB",
                         PACKAGE_MAX_ARCHIVE_BYTES / MEBIBYTE);
    if (cause) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    if (!net_response_is_success(response))
        return survey_fail_null(error, SURVEY_FAILED, "the archive could not be fetched: HTTP %d",
                                response->status);
    return g_bytes_new_with_free_func(response->body->str, response->body->len,
                                      (GDestroyNotify)net_response_unref,
                                      net_response_ref(response));
}

json_t *registries_provenance(const Registries *registries, const Release *release, GError **error)
{
    g_auto(RegistryLink) link = link_to(registries, release->package->ecosystem, release->source);
    return (release->package->ecosystem == PACKAGE_NPM
                ? npm_fetch_provenance
                : pypi_fetch_provenance)(&link, release, error);
}

GPtrArray *registries_dependencies(const Registries *registries, const Package *package,
                                   GError **error)
{
    g_assert(!package->registry);
    g_autofree char *path = depsdev_path(package, package->version, ":dependencies");
    g_autoptr(json_t) graph = depsdev_get(registries->survey, path, error);
    if (!graph)
        return NULL;
    const json_t *nodes = member_get(graph, "nodes");
    if (json_array_size(nodes) == 0 || json_array_size(nodes) > MAX_GRAPH_NODES ||
        !text_is_empty(member_text(graph, "error")))
        return survey_fail_null(error, SURVEY_FAILED, "deps.dev could not resolve them");
    GPtrArray *packages = packages_new();
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *key = member_get(json_array_get(nodes, i), "versionKey");
        /* A bundled package is named by the path to it, as in "a>1.0.0>b". */
        const char *name = member_text(key, "name"), *last = name ? strrchr(name, '>') : NULL;
        if (name && member_text(key, "version") && !text_equal(name, package->name))
            g_ptr_array_add(packages, package_new(package->ecosystem, last ? last + 1 : name,
                                                  member_text(key, "version")));
    }
    return packages;
}
