#include "formats/server_json.h"

#include "base/text.h"
#include "record/address_template.h"
#include "record/claims.h"
#include "record/package.h"
#include "record/repo.h"
#include "record/state.h"
#include "rules/sources/packages.h"

#include <string.h>

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-"

enum {
    MAX_NAME_BYTES = 200,
    MAX_VERSION_BYTES = 255,
    MAX_TITLE_CHARACTERS = 100,
    MAX_TARGETS = 200,
    MAX_TARGET_BYTES = 500,
};

static gboolean is_server_name(const char *name)
{
    size_t space = name ? strspn(name, NAME_CHARACTERS) : 0;
    if (space == 0 || name[space] != '/' || strlen(name) > MAX_NAME_BYTES)
        return FALSE;
    size_t rest = strspn(name + space + 1, NAME_CHARACTERS);
    return rest > 0 && !name[space + 1 + rest] &&
           strpbrk(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS);
}

/* The text is kept as it came, with its fractions of a second. */
static const char *time_or_null(const json_t *meta, const char *key)
{
    return member_instant(meta, key) != INSTANT_UNKNOWN ? member_text(meta, key) : NULL;
}

json_t *server_version_read(json_t *given, GError **error)
{
    gboolean is_row = json_is_object(member_get(given, "server"));
    json_t *server = is_row ? member_get(given, "server") : given;
    const char *name = member_text(server, "name");
    if (!is_server_name(name))
        return fail_null(error, ERROR_INPUT,
                         "member name: a server's name is namespace/name, of at most %d letters, "
                         "digits and . _ -",
                         MAX_NAME_BYTES);
    const char *version = member_text(server, "version");
    if (text_is_empty(version) || strlen(version) > MAX_VERSION_BYTES)
        return fail_null(error, ERROR_INPUT,
                         "member version: %s needs a version, as text of at most %d bytes", name,
                         MAX_VERSION_BYTES);

    const json_t *meta = member_get(member_get(given, "_meta"), OFFICIAL_META_KEY);
    const char *status =
        member_text(meta, "status") ? member_text(meta, "status") : member_text(server, "status");
    if (!text_equal(status, STATUS_DELETED) && !text_equal(status, STATUS_DEPRECATED))
        status = STATUS_ACTIVE;
    json_t *is_latest = member_get(meta, "isLatest");
    return json_pack("{s:O, s:s, s:s?, s:s?, s:O?}", "server", server, "status", status,
                     "published_at", time_or_null(meta, "publishedAt"), "updated_at",
                     time_or_null(meta, "updatedAt"), "is_latest",
                     json_is_boolean(is_latest) ? is_latest : NULL);
}

/* The registry proves only the namespace, and anyone can name a famous repository. One that is not
 * the namespace's own is merely cited, until it is seen to point back: rules/sources/backlink.h. */
static void claim_repository(json_t *claims, const json_t *server)
{
    const char *url = member_text(member_get(server, "repository"), "url");
    g_autofree char *repo = url ? repo_parse(url, NULL) : NULL;
    gboolean is_own = repo_is_in_namespace(repo, member_text(server, "name"));
    member_set_text(claims, "cited_repo", is_own ? NULL : repo);
    /* Left unsaid otherwise, so that a repository which an operator has named stays. */
    if (is_own)
        member_set_text(claims, "repo", repo);
}

static const char *declared_auth(const json_t *remote)
{
    const json_t *headers = member_get(remote, "headers");
    for (size_t i = 0; i < json_array_size(headers); i++) {
        const json_t *header = json_array_get(headers, i);
        const char *name = member_text(header, "name");
        if (name && g_ascii_strcasecmp(name, "Authorization") == 0)
            return "bearer";
        if (member_is_true(header, "isSecret") || member_is_true(header, "is_secret"))
            return "api_key";
    }
    return NULL;
}

static void claim_remote(json_t *claims, const json_t *remotes)
{
    for (size_t i = 0; i < json_array_size(remotes); i++) {
        const json_t *remote = json_array_get(remotes, i);
        const char *url = member_text(remote, "url");
        if (!text_is_web_url(url) || strchr(url, '{') || !claims_offer(claims, "endpoint", url))
            continue;
        claims_offer(claims, "interfaces", "mcp");
        claims_offer(claims, "auth", declared_auth(remote));
        return;
    }
}

/* Rows of the first schemas spell their members with underscores. */
static const char *package_member(const json_t *package, const char *name, const char *older_name)
{
    return member_text(package, member_get(package, name) ? name : older_name);
}

/* Without credentials, since claims are public. The caller frees. */
static char *listed_registry(const json_t *package)
{
    const char *base = package_member(package, "registryBaseUrl", "registry_base_url");
    g_autoptr(GUri) uri =
        text_is_empty(base)
            ? NULL
            : g_uri_parse(base, G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED, NULL);
    g_autofree char *bare =
        uri ? g_uri_to_string_partial(uri,
                                      G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY | G_URI_HIDE_FRAGMENT)
            : g_strdup(base);
    return text_is_empty(bare) ? NULL : text_shorten(bare, MAX_TARGET_BYTES / 2);
}

static void claim_packages(json_t *claims, const json_t *packages)
{
    for (size_t i = json_array_size(packages); i-- > 0;) {
        const json_t *package = json_array_get(packages, i);
        const char *type = package_member(package, "registryType", "registry_type");
        const Ecosystem *ecosystem =
            &ecosystems[text_equal(type, "npm") ? ECOSYSTEM_NPM : ECOSYSTEM_PYPI];
        g_autofree char *registry = listed_registry(package);
        if (text_equal(type, ecosystem->name) &&
            claims_offer(claims, ecosystem->claim, member_text(package, "identifier")))
            member_set_text(claims, ecosystem->registry_claim, registry);
    }
}

static Package *package_listed(const json_t *listed)
{
    const char *type = package_member(listed, "registryType", "registry_type");
    const char *base = package_member(listed, "registryBaseUrl", "registry_base_url");
    const char *name = member_text(listed, "identifier");
    if (!name)
        return NULL;
    if (text_equal(type, "npm") || text_equal(type, "pypi")) {
        Package *package =
            package_parse(text_equal(type, "npm") ? PACKAGE_NPM : PACKAGE_PYPI, name);
        if (package)
            package->registry = listed_registry(listed);
        return package;
    }
    if (!text_equal(type, "oci") && !text_equal(type, "docker"))
        return NULL;
    gboolean names_host = strcspn(name, ".:") < strcspn(name, "/") && strchr(name, '/');
    g_autofree char *whole =
        text_is_web_url(base) && !names_host
            ? g_build_path("/", strstr(base, "://") + strlen("://"), name, NULL)
            : g_strdup(name);
    return package_parse(PACKAGE_IMAGE, whole);
}

static void add_target(json_t *targets, const char *target)
{
    if (strlen(target) <= MAX_TARGET_BYTES && json_array_size(targets) < MAX_TARGETS &&
        !json_list_has(targets, target))
        json_array_append_new(targets, json_text(target));
}

void server_add_targets(const json_t *server, json_t *targets)
{
    json_t *each;
    size_t i;
    json_array_foreach(member_get(server, "remotes"), i, each) {
        const char *url = member_text(each, "url");
        g_autofree char *bare = url ? g_strndup(url, strcspn(url, "?#")) : NULL;
        g_autofree char *target = bare ? address_template(bare) : NULL;
        if (text_is_web_url(target))
            add_target(targets, target);
    }
    json_array_foreach(member_get(server, "packages"), i, each) {
        g_autoptr(Package) package = package_listed(each);
        if (!package)
            continue;
        *package->version = '\0';
        g_autofree char *purl = package_purl(package);
        add_target(targets, purl);
    }
}

json_t *server_claims(const json_t *server)
{
    /* The registry's name is the entry's name, since it is proven and a title is not. */
    const char *name = member_text(server, "name");
    const char *title = member_text(server, "title");
    g_autofree char *short_title =
        text_is_empty(title) ? NULL : text_shorten(title, MAX_TITLE_CHARACTERS);
    g_autofree char *id = text_slug(name);
    json_t *claims = json_pack("{s:s, s:s, s:s, s:s, s:s?, s:s}", "id", id, "kind", KIND_MCP,
                               "name", name, "registry_name", name, "title", short_title, "version",
                               member_text(server, "version"));
    member_set_printf(claims, "identity", "mcp:%s", name);

    static const char *const replaced[] = {"description",  "homepage",     "endpoint",
                                           "interfaces",   "auth",         "npm_package",
                                           "pypi_package", "npm_registry", "pypi_registry"};
    for (size_t i = 0; i < G_N_ELEMENTS(replaced); i++)
        member_set(claims, replaced[i], NULL);
    claims_offer(claims, "description", member_text(server, "description"));
    claims_offer(claims, "homepage", member_text(server, "websiteUrl"));
    claim_repository(claims, server);
    claim_remote(claims, member_get(server, "remotes"));
    claim_packages(claims, member_get(server, "packages"));
    return claims;
}

GPtrArray *server_packages(const json_t *server)
{
    GPtrArray *packages = packages_new();
    size_t i;
    const json_t *listed;
    json_array_foreach(member_get(server, "packages"), i, listed) {
        g_autoptr(Package) package = package_listed(listed);
        if (package)
            g_ptr_array_add(packages,
                            package_with_version(package, *package->version
                                                              ? package->version
                                                              : member_text(listed, "version")));
    }
    return packages;
}
