/* Apart from signing.c, so that code which only signs and verifies touches no file. */
#include "base/file.h"
#include "base/signing.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <openssl/pem.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BIO, BIO_free)

/* The key is written whole under another name and then linked, which fails if a rival was first. */
static gboolean create_key_file(const char *path, GError **error)
{
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return fail(error, ERROR_UNAVAILABLE, "cannot create %s: %s", path, g_strerror(errno));

    g_autoptr(SigningKey) key = signing_key_generate();
    g_autoptr(BIO) file = BIO_new_fd(descriptor, BIO_CLOSE);
    gboolean made = PEM_write_bio_PrivateKey(file, key, NULL, NULL, 0, NULL, NULL) &&
                    fsync(descriptor) == 0 && (link(draft, path) == 0 || errno == EEXIST);
    int cause = errno;
    g_unlink(draft);
    /* The database will name this key, so a power cut must not take its name away. */
    g_autofree char *parent = g_path_get_dirname(path);
    g_autoptr(FILE) folder = made ? fopen(parent, "re") : NULL;
    if (folder)
        fsync(fileno(folder));
    return made || fail(error, ERROR_UNAVAILABLE, "cannot write %s: %s", path, g_strerror(cause));
}

SigningKey *signing_key_open(const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS) && !create_key_file(path, error))
        return NULL;
    return signing_key_read(path, error);
}

SigningKey *signing_key_read(const char *path, GError **error)
{
    g_autoptr(BIO) file = BIO_new_file(path, "r");
    if (!file)
        return fail_null(error, ERROR_UNAVAILABLE, "cannot read %s: %s", path, g_strerror(errno));

    char no_passphrase[] = "";
    g_autoptr(SigningKey) key = PEM_read_bio_PrivateKey(file, NULL, NULL, no_passphrase);
    if (!key || !EVP_PKEY_is_a(key, "ED25519"))
        return fail_null(error, ERROR_UNAVAILABLE, "%s is not an Ed25519 private key in PEM", path);
    return g_steal_pointer(&key);
}
