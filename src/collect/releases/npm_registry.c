#include "collect/releases/protocol.h"

#include "base/text.h"
#include "formats/sources/release.h"
#include "record/version.h"

#include <string.h>

/* The caller frees. */
static char *escaped_name(const Package *package)
{
    GString *name = g_string_new(package->name);
    g_string_replace(name, "/", "%2f", 0);
    return g_string_free(name, FALSE);
}

static gboolean is_deprecated(const json_t *manifest)
{
    return !text_is_empty(member_text(manifest, "deprecated"));
}

/* As npm chooses: `latest` if it fits, and else the highest that does, undeprecated by choice. */
static const char *choose_version(const json_t *listing, const Package *package)
{
    json_t *versions = member_get(listing, "versions"), *tags = member_get(listing, "dist-tags"),
           *manifest;
    const char *range = package->version, *latest = member_text(tags, "latest"), *best = NULL,
               *version;
    if (member_text(tags, range))
        return member_text(tags, range);
    if (member_get(versions, latest ? latest : "") &&
        !is_deprecated(member_get(versions, latest)) &&
        (!*range || text_equal(range, "*") || version_satisfies(PACKAGE_NPM, latest, range)))
        return latest;
    json_object_foreach(versions, version, manifest) {
        int gain = best ? is_deprecated(member_get(versions, best)) - is_deprecated(manifest) : 1;
        if (version_satisfies(PACKAGE_NPM, version, range) &&
            (gain > 0 || (gain == 0 && version_compare(PACKAGE_NPM, version, best) > 0)))
            best = version;
    }
    return best || *range ? best : latest;
}

/* Of several hashes, the strongest. The caller frees. */
static char *digest_of(const json_t *dist)
{
    const char *integrity = member_text(dist, "integrity"), *shasum = member_text(dist, "shasum");
    static const char *const algorithms[] = {"sha512-", "sha384-", "sha256-", "sha1-"};
    for (size_t i = 0; integrity && i < G_N_ELEMENTS(algorithms); i++) {
        const char *start = strstr(integrity, algorithms[i]);
        if (start)
            return g_strndup(start, strspn(start, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+/=-"));
    }
    return shasum && strlen(shasum) == 40 && strspn(shasum, "0123456789abcdef") == 40
               ? g_strconcat("sha1:", shasum, NULL)
               : NULL;
}

Release *npm_resolve(const RegistryLink *link, const Package *package, GError **error)
{
    g_autofree char *name = escaped_name(package), *url = g_strconcat(link->url, "/", name, NULL);
    g_autoptr(NetResponse) response = registry_get_listing(link, url, "application/json", error);
    g_autoptr(json_t) listing = response ? survey_read_json(response, error) : NULL;
    if (!listing)
        return NULL;
    if (!member_get(listing, "versions") && !member_get(member_get(listing, "time"), "unpublished"))
        return survey_fail_null(error, SURVEY_FAILED, "the registry's reply lists no versions");
    const char *version = choose_version(listing, package);
    json_t *manifest = version_is_valid(PACKAGE_NPM, version)
                           ? member_get(member_get(listing, "versions"), version)
                           : NULL;
    if (!manifest)
        return registry_lacks_version(error);

    g_autoptr(Release) release = release_new(package, version);
    const char *tarball = member_text(member_get(manifest, "dist"), "tarball");
    release->digest = digest_of(member_get(manifest, "dist"));
    release->url =
        tarball ? g_uri_resolve_relative(response->url, tarball, G_URI_FLAGS_ENCODED, NULL) : NULL;
    if (!release->digest || !release->url)
        return survey_fail_null(error, SURVEY_FAILED, "the registry gives no %s for the release",
                                release->url ? "hash" : "archive");
    g_autofree char *unscoped = g_path_get_basename(package->name);
    release->file = g_strdup_printf("%s-%s.tgz", unscoped, version);
    release->published_at = member_instant(member_get(listing, "time"), version);
    release->withdrawal = is_deprecated(manifest) ? g_strdup("deprecated") : NULL;
    release->manifest = json_incref(manifest);
    return g_steal_pointer(&release);
}

/* The manifest's own link to its attestations is not followed: it could lead to any host. */
json_t *npm_fetch_provenance(const RegistryLink *link, const Release *release, GError **error)
{
    if (!npm_has_attestations(release->manifest))
        return json_false();
    g_autofree char *name = escaped_name(release->package),
                    *version = url_part(release->package->version);
    g_autofree char *url =
        g_strdup_printf("%s/-/npm/v1/attestations/%s@%s", link->url, name, version);
    g_autoptr(NetResponse) response = registry_get(link, url, NULL, 0, error);
    g_autoptr(json_t) proof = response ? survey_read_json(response, error) : NULL;
    json_t *provenance =
        proof ? npm_provenance(proof, release->package->name, release->manifest) : NULL;
    if (proof && !provenance)
        survey_fail_shape(error);
    return provenance;
}
