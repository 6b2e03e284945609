#include "formats/sources/release.h"

#include "base/digest.h"
#include "base/text.h"
#include "base/text_list.h"
#include "formats/sources/values.h"
#include "record/version.h"

#include <string.h>

static json_t *release_new(const char *version)
{
    json_t *text = value_short_text(version);
    return text ? json_pack("{so s[] s[]}", "version", text, "repos", "hosts") : NULL;
}

static gboolean is_forge(const char *host)
{
    static const char *const forges[] = {"github.com", "www.github.com", "gitlab.com",
                                         "bitbucket.org", "codeberg.org"};
    return host && text_position(host, forges, G_N_ELEMENTS(forges)) >= 0;
}

/* A link whose purpose is not stated names a repository only when it leads to a known forge. */
static void add_link(json_t *release, const char *url)
{
    g_autoptr(json_t) host = value_host(url);
    if (!is_forge(json_string_value(host)))
        values_add(member_get(release, "hosts"), g_steal_pointer(&host));
    else if (!strstr(url, "github.com/sponsors/") && !strstr(url, "github.com/orgs/"))
        values_add(member_get(release, "repos"), value_repo(url));
}

/* Attestations write a source as git+https://host/owner/name@refs/tags/v1. */
static json_t *source_repo(const char *address)
{
    if (!address)
        return NULL;
    const char *ref = strstr(address, "@refs/");
    g_autofree char *bare = ref ? g_strndup(address, (gsize)(ref - address)) : g_strdup(address);
    return value_repo(bare);
}

static int compare_newest_first(const void *a, const void *b, void *ecosystem)
{
    return version_compare(*(PackageEcosystem *)ecosystem, *(const char *const *)b,
                           *(const char *const *)a);
}

void release_add_versions(json_t *release, PackageEcosystem ecosystem, const json_t *listing)
{
    g_autoptr(GPtrArray) versions = g_ptr_array_new();
    size_t i;
    const char *version;
    json_t *item;
    json_array_foreach(member_get(listing, "versions"), i, item)
        g_ptr_array_add(versions, (char *)member_text(member_get(item, "versionKey"), "version"));
    json_object_foreach(member_get(listing, "releases"), version, item)
        g_ptr_array_add(versions, json_array_size(item) > 0 ? (char *)version : NULL);
    for (guint place = versions->len; place-- > 0;)
        if (!version_is_valid(ecosystem, versions->pdata[place]) ||
            version_is_prerelease(ecosystem, versions->pdata[place]))
            g_ptr_array_remove_index_fast(versions, place);
    g_ptr_array_sort_with_data(versions, compare_newest_first, &ecosystem);
    g_ptr_array_set_size(versions, (int)MIN(versions->len, RELEASE_KEPT_VERSIONS));
    if (versions->len > 1)
        member_set(release, "versions", json_of_texts(versions));
}

const char *depsdev_default_version(const json_t *package)
{
    const json_t *versions = member_get(package, "versions");
    const json_t *chosen = json_array_get(versions, json_array_size(versions) - 1);
    for (size_t i = 0; i < json_array_size(versions); i++)
        if (member_is_true(json_array_get(versions, i), "isDefault"))
            chosen = json_array_get(versions, i);
    return member_text(member_get(chosen, "versionKey"), "version");
}

static const char *related_project(const json_t *relation)
{
    return member_text(member_get(relation, "projectKey"), "id");
}

json_t *depsdev_release(const json_t *body, const char *version)
{
    const json_t *related = member_get(body, "relatedProjects");
    const json_t *links = member_get(body, "links");
    gboolean is_version =
        related || links || member_get(body, "versionKey") || member_get(body, "attestations");
    json_t *release = is_version ? release_new(version) : NULL;
    for (size_t i = 0; release && i < json_array_size(related); i++)
        values_add(member_get(release, "repos"),
                   value_repo(related_project(json_array_get(related, i))));
    for (size_t i = 0; release && i < json_array_size(links); i++) {
        const json_t *link = json_array_get(links, i);
        if (!text_equal(member_text(link, "label"), "ORIGIN"))
            add_link(release, member_text(link, "url"));
    }
    return release;
}

json_t *depsdev_provenance(const json_t *body)
{
    const json_t *attestations = member_get(body, "attestations");
    json_t *repo = NULL;
    for (size_t i = 0; !repo && i < json_array_size(attestations); i++) {
        const json_t *attestation = json_array_get(attestations, i);
        if (member_is_true(attestation, "verified"))
            repo = source_repo(member_text(attestation, "sourceRepository"));
    }
    /* A relation stands alone only where no attestation was listed and found wanting. */
    const json_t *related =
        json_array_size(attestations) ? NULL : member_get(body, "relatedProjects");
    for (size_t i = 0; !repo && i < json_array_size(related); i++) {
        const json_t *relation = json_array_get(related, i);
        const char *how = member_text(relation, "relationProvenance");
        if (text_equal(how, "SLSA_ATTESTATION") || text_equal(how, "PYPI_PUBLISH_ATTESTATION"))
            repo = value_repo(related_project(relation));
    }
    return repo ? repo : json_false();
}

json_t *npm_release(const json_t *manifest)
{
    json_t *release = release_new(member_text(manifest, "version"));
    if (!release)
        return NULL;
    const json_t *repository = member_get(manifest, "repository");
    const char *address =
        json_is_string(repository) ? json_string_value(repository) : member_text(repository, "url");
    values_add(member_get(release, "repos"), value_repo(address));
    add_link(release, member_text(manifest, "homepage"));
    return release;
}

gboolean npm_has_attestations(const json_t *manifest)
{
    return json_is_object(member_get(member_get(manifest, "dist"), "attestations"));
}

static json_t *read_statement(const json_t *attestation)
{
    const json_t *envelope = member_get(member_get(attestation, "bundle"), "dsseEnvelope");
    const char *payload = member_text(envelope, "payload");
    gsize length = 0;
    g_autofree guchar *bytes = payload ? g_base64_decode(payload, &length) : NULL;
    return length > 0 ? json_parse((const char *)bytes, (gssize)length, NULL) : NULL;
}

static char *integrity_as_hex(const char *integrity)
{
    if (!integrity || !g_str_has_prefix(integrity, "sha512-"))
        return NULL;
    gsize length = 0;
    g_autofree guchar *bytes = g_base64_decode(integrity + strlen("sha512-"), &length);
    char *hex = g_malloc0(2 * length + 1);
    hex_encode(bytes, length, hex);
    return hex;
}

static gboolean is_about_release(const json_t *statement, const char *name, const json_t *manifest)
{
    const json_t *subject = json_array_get(member_get(statement, "subject"), 0);
    gboolean is_scoped = *name == '@';
    g_autofree char *purl =
        g_strconcat("pkg:npm/", is_scoped ? "%40" : "", is_scoped ? name + 1 : name, "@",
                    member_text(manifest, "version"), NULL);
    g_autofree char *digest =
        integrity_as_hex(member_text(member_get(manifest, "dist"), "integrity"));
    return digest && text_equal(member_text(subject, "name"), purl) &&
           text_equal(member_text(member_get(subject, "digest"), "sha512"), digest);
}

/* SLSA 1 has the source in a GitHub workflow's parameters, or else as the first dependency. SLSA
 * 0.2 has it in the invocation. */
static json_t *slsa_source(const json_t *predicate)
{
    const json_t *build = member_get(predicate, "buildDefinition");
    const char *address =
        member_text(member_get(member_get(build, "externalParameters"), "workflow"), "repository");
    const json_t *source = build ? json_array_get(member_get(build, "resolvedDependencies"), 0)
                                 : member_get(member_get(predicate, "invocation"), "configSource");
    return source_repo(address ? address : member_text(source, "uri"));
}

json_t *npm_provenance(const json_t *attestations, const char *name, const json_t *manifest)
{
    const json_t *list = member_get(attestations, "attestations");
    if (!json_is_array(list))
        return NULL;
    json_t *repo = NULL;
    for (size_t i = 0; !repo && i < json_array_size(list); i++) {
        const char *type = member_text(json_array_get(list, i), "predicateType");
        if (!type || !g_str_has_prefix(type, "https://slsa.dev/provenance/"))
            continue;
        g_autoptr(json_t) statement = read_statement(json_array_get(list, i));
        if (is_about_release(statement, name, manifest))
            repo = slsa_source(member_get(statement, "predicate"));
    }
    return repo ? repo : json_false();
}

json_t *pypi_release(const json_t *project)
{
    const json_t *info = member_get(project, "info");
    json_t *release = release_new(member_text(info, "version"));
    if (!release)
        return NULL;
    const char *label = NULL;
    json_t *url = NULL;
    json_object_foreach(member_get(info, "project_urls"), label, url)
        add_link(release, json_string_value(url));
    add_link(release, member_text(info, "home_page"));
    return release;
}

const char *pypi_release_file(const json_t *project)
{
    return member_text(json_array_get(member_get(project, "urls"), 0), "filename");
}

json_t *pypi_provenance(const json_t *body)
{
    const json_t *bundles = member_get(body, "attestation_bundles");
    if (!json_is_array(bundles))
        return NULL;
    json_t *repo = NULL;
    for (size_t i = 0; !repo && i < json_array_size(bundles); i++) {
        const json_t *publisher = member_get(json_array_get(bundles, i), "publisher");
        const char *kind = member_text(publisher, "kind");
        const char *path = member_text(publisher, "repository");
        const char *forge = text_equal(kind, "GitHub")   ? "https://github.com/"
                            : text_equal(kind, "GitLab") ? "https://gitlab.com/"
                                                         : NULL;
        g_autofree char *url = forge && path ? g_strconcat(forge, path, NULL) : NULL;
        repo = value_repo(url);
    }
    return repo ? repo : json_false();
}
