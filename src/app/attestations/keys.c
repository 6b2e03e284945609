#include "app/attestations/keys.h"

#include "app/registry_key.h"
#include "base/text.h"
#include "formats/attestations/keyring.h"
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
    g_autofree char *id = registry_key_id(app, error);
    json_t *document = id ? key_history(app, error) : NULL;
    if (document)
        member_set_text(document, "current", id);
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

gboolean keys_finish_rotation(App *app, GError **error)
{
    g_autofree char *path = app_path(app, SIGNING_KEY_FILE);
    g_autofree char *next_path = app_path(app, NEXT_SIGNING_KEY_FILE);
    g_autoptr(Transaction) turn = store_begin_write(app->store, error);
    g_autofree char *id = turn ? registry_key_id(app, error) : NULL;
    g_autoptr(SigningKey) next = id ? signing_key_read(next_path, NULL) : NULL;
    if (next && text_equal(signing_key_id(next).hex, id) && g_rename(next_path, path) != 0)
        return fail(error, ERROR_UNAVAILABLE, "cannot replace %s: %s", path, g_strerror(errno));
    return id && transaction_commit(turn, error);
}

/* The new key is on the disk before the database names it, so a crash leaves one or the other in
 * use. `previous` vouches for it, unless that is NULL. */
static gboolean begin_rotation(App *app, SigningKey *previous, GError **error)
{
    g_autofree char *next_path = app_path(app, NEXT_SIGNING_KEY_FILE);
    g_autoptr(SigningKey) next = signing_key_open(next_path, error);
    if (!next || !registry_key_set(app, next, error))
        return FALSE;
    Instant now = app_now(app);
    g_autoptr(json_t) rotation = previous ? keyring_rotation(previous, next, now) : NULL;
    return !rotation ||
           key_rotation_put(app->store, signing_key_id(next).hex, now, rotation, error);
}

gboolean keys_rotate(App *app, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(SigningKey) previous =
        transaction && keys_finish_rotation(app, error) ? app_signing_key(app, error) : NULL;
    return previous && begin_rotation(app, previous, error) &&
           transaction_commit(transaction, error);
}

gboolean keys_replace_lost(App *app, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(SigningKey) other = NULL;
    if (!transaction || !folder_key_read(app, &other, error))
        return FALSE;
    if (registry_key_check(app, NULL))
        return fail(error, ERROR_CONFLICT, "the key is not lost; rotate it without --lost");
    if (other)
        return fail(error, ERROR_CONFLICT,
                    "the data folder has some other " SIGNING_KEY_FILE "; move it away first");
    return begin_rotation(app, NULL, error) && transaction_commit(transaction, error);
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
