#include "app/credentials.h"

#include "base/file.h"
#include "formats/c2pa/certificate.h"
#include "sandbox/parsers/image.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define MAX_PEM_BYTES ((size_t)4 << 20)

static char *read_pem(const char *path, GError **error)
{
    g_autoptr(GBytes) content = file_read(path, MAX_PEM_BYTES, error);
    if (!content)
        return NULL;
    return g_strdup(g_bytes_get_size(content) ? g_bytes_get_data(content, NULL) : "");
}

/* The lock makes processes that race end up with one certificate. */
static gboolean generate_once(const char *folder, const char *path, const char *organization,
                              Instant now, GError **error)
{
    int lock = g_mkdir_with_parents(folder, 0700) == 0 ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (lock < 0)
        return fail(error, ERROR_UNAVAILABLE, "cannot open %s: %s", folder, g_strerror(errno));
    flock(lock, LOCK_EX);
    gboolean exists = g_file_test(path, G_FILE_TEST_EXISTS);
    if (!exists) {
        g_autofree char *pem = c2pa_generate_pem(organization, now);
        exists = file_replace(path, pem, -1, 0600, error);
    }
    close(lock);
    return exists;
}

C2paSigner *credentials_signer(const Settings *settings, const char *data_folder, Instant now,
                               GError **error)
{
    g_autofree char *path = g_strdup(settings_text(settings, "c2pa.certificate_file"));
    const char *key_path = settings_text(settings, "c2pa.key_file");
    if (!path && key_path)
        return fail_null(error, ERROR_INPUT, "c2pa.key_file is set without c2pa.certificate_file");
    if (!path) {
        path = g_build_filename(data_folder, GENERATED_CERTIFICATE_FILE, NULL);
        if (!generate_once(data_folder, path, settings_text(settings, "site.name"), now, error))
            return NULL;
    }

    g_autofree char *chain = read_pem(path, error);
    g_autofree char *key = chain ? read_pem(key_path ? key_path : path, error) : NULL;
    if (!key)
        return NULL;
    C2paSigner *signer = c2pa_signer_from_pem(chain, key, now, error);
    if (!signer)
        g_prefix_error(error, "cannot sign with %s: ", path);
    return signer;
}

C2paReport *credentials_verify(const Settings *settings, GBytes *file, GBytes *sidecar, Instant now,
                               GError **error)
{
    g_autoptr(Sandbox) sandbox = sandbox_new(settings);
    const char *path = settings_text(settings, "c2pa.trust_anchors_file");
    if (!path)
        return sandbox_verify_credentials(sandbox, file, sidecar, NULL, now, error);

    g_autofree char *pem = read_pem(path, error);
    if (!pem)
        return NULL;
    g_autoptr(Chain) anchors = chain_from_pem(pem);
    if (sk_X509_num(anchors) == 0)
        return fail_null(error, ERROR_INPUT, "%s holds no trust anchor in PEM form", path);
    return sandbox_verify_credentials(sandbox, file, sidecar, pem, now, error);
}
