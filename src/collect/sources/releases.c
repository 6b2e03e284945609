#include "collect/sources/releases.h"

#include "formats/sources/release.h"
#include "record/package_name.h"

/* Both deps.dev and PyPI list every version of a package. */
#define MAX_LISTING_BYTES ((size_t)16 << 20)

static const Quota depsdev_quota = {SOURCE_DEPSDEV, "npm_release"};
static const Quota npm_quota = {"npm_registry", "npm_release"};
static const Quota pypi_quota = {"pypi_index", "pypi_release"};

void latest_release_clear(LatestRelease *latest)
{
    json_decref(latest->release);
    json_decref(latest->provenance);
}

char *package_name_of(const Entry *entry, const Ecosystem *ecosystem)
{
    const char *name = entry_claim(entry, ecosystem->claim);
    return name && ecosystem == &ecosystems[ECOSYSTEM_PYPI] ? pypi_normal_name(name)
                                                            : g_strdup(name);
}

json_t *depsdev_get(Survey *survey, const char *path, GError **error)
{
    g_autofree char *url = survey_url(survey, "sources.depsdev_url", "%s", path);
    NetRequest request = {.url = url, .max_bytes = MAX_LISTING_BYTES};
    return survey_json(survey, &depsdev_quota, &request, error);
}

static gboolean from_depsdev(Survey *survey, const Ecosystem *ecosystem, const char *name,
                             LatestRelease *latest, GError **error)
{
    latest->service = SOURCE_DEPSDEV;
    g_autofree char *encoded = url_part(name);
    g_autofree char *path = g_strdup_printf("/v3/systems/%s/packages/%s", ecosystem->name, encoded);
    g_autoptr(json_t) package = depsdev_get(survey, path, error);
    if (!package)
        return FALSE;
    const char *version = depsdev_default_version(package);
    if (!version)
        return survey_fail_shape(error);

    g_autofree char *encoded_version = url_part(version);
    g_autofree char *version_path = g_strconcat(path, "/versions/", encoded_version, NULL);
    g_autoptr(json_t) body = depsdev_get(survey, version_path, error);
    if (!body) {
        /* The package exists, whatever is said of its version. */
        if (survey_found_nothing(*error))
            (*error)->code = SURVEY_FAILED;
        return FALSE;
    }
    latest->release = depsdev_release(body, version);
    if (!latest->release)
        return survey_fail_shape(error);
    release_add_versions(latest->release, (PackageEcosystem)(ecosystem - ecosystems), package);
    latest->provenance = depsdev_provenance(body);
    return TRUE;
}

/* The manifest's own link to its attestations is not followed: it could lead to any host. */
static gboolean from_npm(Survey *survey, const char *name, LatestRelease *latest, GError **error)
{
    const char *setting = "sources.npm_registry_url";
    latest->service = npm_quota.name;
    g_autoptr(GString) escaped = g_string_new(name);
    g_string_replace(escaped, "/", "%2f", 0);
    g_autofree char *url = survey_url(survey, setting, "/%s/latest", escaped->str);
    g_autoptr(json_t) manifest = survey_json(survey, &npm_quota, &(NetRequest){.url = url}, error);
    if (!manifest)
        return FALSE;
    latest->release = npm_release(manifest);
    if (!latest->release)
        return survey_fail_shape(error);
    if (!npm_has_attestations(manifest)) {
        latest->provenance = json_false();
        return TRUE;
    }

    g_autofree char *version = url_part(member_text(manifest, "version"));
    g_autofree char *proof_url =
        survey_url(survey, setting, "/-/npm/v1/attestations/%s@%s", escaped->str, version);
    g_autoptr(json_t) proof =
        survey_json(survey, &npm_quota, &(NetRequest){.url = proof_url}, error);
    if (!proof)
        return FALSE;
    latest->provenance = npm_provenance(proof, name, manifest);
    return latest->provenance || survey_fail_shape(error);
}

static json_t *fetch_pypi_provenance(Survey *survey, const char *name, const json_t *project,
                                     GError **error)
{
    if (!pypi_release_file(project))
        return json_false();
    g_autofree char *version = url_part(member_text(member_get(project, "info"), "version"));
    g_autofree char *file = url_part(pypi_release_file(project));
    g_autofree char *url = survey_url(survey, "sources.pypi_index_url",
                                      "/integrity/%s/%s/%s/provenance", name, version, file);
    NetRequest request = {
        .url = url,
        .headers = (const char *const[]){"Accept: application/vnd.pypi.integrity.v1+json", NULL},
    };
    g_autoptr(NetResponse) response = survey_fetch(survey, &pypi_quota, &request, error);
    if (!response)
        return NULL;
    if (response->status == 404)
        return json_false();
    g_autoptr(json_t) body = survey_read_json(response, error);
    json_t *provenance = pypi_provenance(body);
    if (body && !provenance)
        survey_fail_shape(error);
    return provenance;
}

static gboolean from_pypi(Survey *survey, const char *name, LatestRelease *latest, GError **error)
{
    latest->service = pypi_quota.name;
    g_autofree char *url = survey_url(survey, "sources.pypi_index_url", "/pypi/%s/json", name);
    NetRequest request = {.url = url, .max_bytes = MAX_LISTING_BYTES};
    g_autoptr(json_t) project = survey_json(survey, &pypi_quota, &request, error);
    if (!project)
        return FALSE;
    latest->release = pypi_release(project);
    if (!latest->release)
        return survey_fail_shape(error);
    release_add_versions(latest->release, PACKAGE_PYPI, project);
    latest->provenance = fetch_pypi_provenance(survey, name, project, error);
    return latest->provenance != NULL;
}

gboolean latest_release_fetch(Survey *survey, const Entry *entry, const Ecosystem *ecosystem,
                              LatestRelease *latest, GError **error)
{
    const Settings *settings = survey->fetcher->settings;
    g_autofree char *name = package_name_of(entry, ecosystem);
    if (ecosystem == &ecosystems[ECOSYSTEM_NPM] &&
        settings_text(settings, "sources.npm_registry_url"))
        return from_npm(survey, name, latest, error);
    if (ecosystem == &ecosystems[ECOSYSTEM_PYPI] &&
        settings_text(settings, "sources.pypi_index_url"))
        return from_pypi(survey, name, latest, error);
    return from_depsdev(survey, ecosystem, name, latest, error);
}
