#include "collect/releases/protocol.h"

#include "base/text.h"
#include "formats/sources/pypi_files.h"
#include "formats/sources/release.h"
#include "record/version.h"

#include <string.h>

#define SIMPLE_FORMS "application/vnd.pypi.simple.v1+json, text/html;q=0.1"
#define SIMPLE_PATH "/simple"

static gboolean ends_in_simple(const RegistryLink *link)
{
    return g_str_has_suffix(link->url, "simple");
}

/* The caller frees. */
static char *index_root(const RegistryLink *link)
{
    return g_strndup(link->url,
                     strlen(link->url) -
                         (g_str_has_suffix(link->url, SIMPLE_PATH) ? strlen(SIMPLE_PATH) : 0));
}

/* An address may be given with or without its last part, and some indexes have only PyPI's own API.
 */
static NetResponse *fetch_listing(const RegistryLink *link, const Package *package, GError **error)
{
    g_autofree char *root = index_root(link);
    const char *exact = package_exact_version(package);
    g_autofree char *version = exact ? url_part(exact) : NULL;
    g_autoptr(GPtrArray) urls = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(urls, g_strconcat(link->url, ends_in_simple(link) ? "/" : SIMPLE_PATH "/",
                                      package->name, "/", NULL));
    g_ptr_array_add(urls, g_strconcat(root, "/pypi/", package->name, "/", version ? version : "",
                                      version ? "/" : "", "json", NULL));
    if (!ends_in_simple(link))
        g_ptr_array_add(urls, g_strconcat(link->url, "/", package->name, "/", NULL));
    NetResponse *response = NULL;
    for (guint i = 0;
         i < urls->len && (i == 0 || g_error_matches(*error, ASSAY_ERROR, ERROR_NOT_FOUND)); i++) {
        g_clear_error(error);
        response = registry_get_listing(link, urls->pdata[i], SIMPLE_FORMS, error);
    }
    return response;
}

/* Higher is what an installer on a common server would rather take. */
static int file_preference(const char *name)
{
    if (!g_str_has_suffix(name, ".whl"))
        return 2;
    if (strstr(name, "manylinux") && strstr(name, "x86_64"))
        return 4;
    return g_str_has_suffix(name, "-none-any.whl") ? 3 : 1;
}

static int compare_files(const IndexFile *a, const IndexFile *b)
{
    const int orders[] = {b->is_yanked - a->is_yanked,
                          version_is_prerelease(PACKAGE_PYPI, b->version) -
                              version_is_prerelease(PACKAGE_PYPI, a->version),
                          version_compare(PACKAGE_PYPI, a->version, b->version),
                          file_preference(a->name) - file_preference(b->name)};
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        if (orders[i] != 0)
            return orders[i];
    return strcmp(a->name, b->name);
}

/* Only an exact pin takes a yanked file. */
static const IndexFile *choose_file(const GPtrArray *files, const Package *package)
{
    const char *range = text_equal(package->version, "latest") ? "" : package->version;
    const IndexFile *best = NULL;
    for (guint i = 0; i < files->len; i++) {
        const IndexFile *file = files->pdata[i];
        if ((!file->is_yanked || package_exact_version(package)) &&
            version_satisfies(PACKAGE_PYPI, file->version, range) &&
            (!best || compare_files(file, best) > 0))
            best = file;
    }
    return best;
}

Release *pypi_resolve(const RegistryLink *link, const Package *package, GError **error)
{
    g_autoptr(NetResponse) response = fetch_listing(link, package, error);
    if (!response)
        return NULL;
    gboolean is_page = response->body->str[strspn(response->body->str, " \t\r\n")] != '{';
    g_autoptr(json_t) listing = is_page ? NULL : survey_read_json(response, error);
    if (!is_page && !listing)
        return NULL;
    g_autoptr(GPtrArray) files = is_page ? index_files_of_page(response->body->str, package->name)
                                         : index_files_of_json(listing, package->name);
    if (is_page && files->len == 0)
        return survey_fail_null(error, SURVEY_FAILED,
                                "the index answered with a page that lists no files");
    if (text_equal(member_text(member_get(listing, "project-status"), "status"), "quarantined"))
        return fail_null(error, ERROR_NOT_FOUND,
                         "the index has quarantined it, as it does with malware");
    const IndexFile *file = choose_file(files, package);
    if (!file)
        return registry_lacks_version(error);

    g_autoptr(Release) release = release_new(package, file->version);
    release->url = g_uri_resolve_relative(response->url, file->url, G_URI_FLAGS_ENCODED, NULL);
    if (!file->sha256 || !release->url)
        return survey_fail_null(error, SURVEY_FAILED, "the index gives no %s for the release",
                                release->url ? "SHA-256" : "archive");
    release->digest = g_strconcat("sha256:", file->sha256, NULL);
    release->file = g_strdup(file->name);
    release->published_at = file->uploaded_at;
    release->withdrawal = file->is_yanked ? g_strdup("yanked") : NULL;
    for (guint i = 0; i < files->len; i++) {
        const IndexFile *other = files->pdata[i];
        if (other == file || !text_equal(other->version, file->version))
            continue;
        release->other_files++;
        release->other_wheels += g_str_has_suffix(other->name, ".whl") != FALSE;
    }
    return g_steal_pointer(&release);
}

json_t *pypi_fetch_provenance(const RegistryLink *link, const Release *release, GError **error)
{
    g_autofree char *root = index_root(link), *version = url_part(release->package->version),
                    *file = url_part(release->file);
    g_autofree char *url = g_strdup_printf("%s/integrity/%s/%s/%s/provenance", root,
                                           release->package->name, version, file);
    g_autoptr(NetResponse) response =
        registry_get(link, url, "application/vnd.pypi.integrity.v1+json", 0, error);
    if (response && response->status == 404)
        return json_false();
    g_autoptr(json_t) body = response ? survey_read_json(response, error) : NULL;
    json_t *provenance = pypi_provenance(body);
    if (body && !provenance)
        survey_fail_shape(error);
    return provenance;
}
