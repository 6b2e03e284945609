#include "app/attestations/keys.h"

#include "base/text.h"
#include "formats/attestation/keyring.h"
#include "store/publication_store.h"
#include "store/reviews/key_store.h"

#include <errno.h>
#include <glib/gstdio.h>

json_t *key_history(App *app, GError **error)
{
    g_autoptr(json_t) keys = public_keys_list(app->store, error);
    g_autoptr(json_t) rotations = keys ? key_rotations_list(app->store, error) : NULL;
    g_autoptr(json_t) revoked = rotations ? key_revocations_list(app->store, error) : NULL;
    return revoked ? json_pack("{s:O, s:O, s:O}", "keys", keys, "rotations", rotations,
                               "revoked_keys", revoked)
                   : NULL;
}

json_t *keys_document(App *app, GError **error)
{
    g_autoptr(SigningKey) key = app_signing_key(app, error);
    json_t *document = key ? key_history(app, error) : NULL;
    if (document)
        member_set_text(document, "current", signing_key_id(key).hex);
    return document;
}

GPtrArray *keys_of_registry(App *app, GError **error)
{
    g_autoptr(json_t) keys = public_keys_list(app->store, error);
    if (!keys)
        return NULL;
    g_autoptr(json_t) pems = json_array();
    for (size_t i = 0; i < json_array_size(keys); i++)
        json_array_append(pems, member_get(json_array_get(keys, i), "public_key"));
    return keyring_new(pems, NULL, NULL);
}

/* The new key is on disk, and the link to it committed, before it takes the old one's place. After
 * a crash the old key is still in use, and rotating again finishes with the same new one. */
gboolean keys_rotate(App *app, GError **error)
{
    g_autofree char *path = app_path(app, SIGNING_KEY_FILE);
    g_autofree char *next_path = g_strconcat(path, ".next", NULL);
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(SigningKey) previous = transaction ? app_signing_key(app, error) : NULL;
    g_autoptr(SigningKey) next = previous ? signing_key_open(next_path, error) : NULL;
    if (!next)
        return FALSE;

    Instant now = app_now(app);
    g_autoptr(json_t) rotation = keyring_rotation(previous, next, now);
    if (!public_key_remember(app->store, next, now, error) ||
        !key_rotation_put(app->store, signing_key_id(next).hex, now, rotation, error) ||
        !transaction_commit(transaction, error))
        return FALSE;
    return g_rename(next_path, path) == 0 ||
           fail(error, ERROR_UNAVAILABLE, "cannot replace %s: %s", path, g_strerror(errno));
}

gboolean keys_revoke(App *app, const char *key_id, const char *reason, GError **error)
{
    g_autoptr(json_t) document = keys_document(app, error);
    if (!document)
        return FALSE;
    if (text_equal(key_id, member_text(document, "current")))
        return fail(error, ERROR_CONFLICT,
                    "that key is in use; replace it first with `assay attestation rotate`");
    const json_t *keys = member_get(document, "keys");
    for (size_t i = 0; i < json_array_size(keys); i++)
        if (text_equal(key_id, member_text(json_array_get(keys, i), "id")))
            return key_revocation_put(app->store, key_id, app_now(app), app->operator_name, reason,
                                      error);
    return fail(error, ERROR_NOT_FOUND, "this registry has used no key with the id '%s'", key_id);
}
