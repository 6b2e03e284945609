#include "formats/attestations/keyring.h"

#include "base/text.h"

enum {
    MAX_ROTATIONS = 200
};

gboolean statement_is(const json_t *statement, const char *predicate_type)
{
    return text_equal(member_text(statement, "predicateType"), predicate_type);
}

json_t *keyring_rotation(SigningKey *previous, SigningKey *next, Instant at)
{
    g_autofree char *previous_pem = signing_key_public_pem(previous);
    g_autofree char *next_pem = signing_key_public_pem(next);
    g_autoptr(json_t) statement =
        statement_new(PREDICATE_ROTATION, json_pack("{s:s, s:s, s:o}", "previous", previous_pem,
                                                    "next", next_pem, "at", json_instant(at)));
    statement_add_subject(statement, "key", signing_key_id(next).hex);
    json_t *envelope = dsse_seal(statement, previous);
    dsse_countersign(envelope, next);
    return envelope;
}

static void add_key(GPtrArray *keys, const char *pem, const json_t *revoked)
{
    g_autoptr(SigningKey) key = pem ? signing_key_from_public_pem(pem, NULL) : NULL;
    if (!key)
        return;
    Digest id = signing_key_id(key);
    for (guint i = 0; i < keys->len; i++)
        if (text_equal(signing_key_id(keys->pdata[i]).hex, id.hex))
            return;
    if (!json_object_get(revoked, id.hex))
        g_ptr_array_add(keys, g_steal_pointer(&key));
}

GPtrArray *keyring_new(const json_t *pinned, const json_t *rotations, const json_t *revoked)
{
    GPtrArray *keys = g_ptr_array_new_with_free_func((GDestroyNotify)signing_key_free);
    for (size_t i = 0; i < json_array_size(pinned); i++)
        add_key(keys, json_string_value(json_array_get(pinned, i)), revoked);

    /* The list grows as it is walked, so each new key is followed in its turn. */
    for (guint k = 0; k < keys->len; k++) {
        for (size_t i = 0; i < MIN(json_array_size(rotations), MAX_ROTATIONS); i++) {
            g_autoptr(json_t) statement =
                dsse_open(json_array_get(rotations, i), keys->pdata[k], NULL);
            if (!statement_is(statement, PREDICATE_ROTATION))
                continue;
            add_key(keys, member_text(member_get(statement, "predicate"), "previous"), revoked);
            add_key(keys, member_text(member_get(statement, "predicate"), "next"), revoked);
        }
    }
    return keys;
}

json_t *keyring_open(const GPtrArray *keys, const json_t *envelope, Digest *signer, GError **error)
{
    for (guint i = 0; i < keys->len; i++) {
        g_autoptr(GError) refusal = NULL;
        json_t *statement = dsse_open(envelope, keys->pdata[i], &refusal);
        if (statement && signer)
            *signer = signing_key_id(keys->pdata[i]);
        if (statement)
            return statement;
        if (error_code(refusal) != ERROR_FORBIDDEN) {
            g_propagate_error(error, g_steal_pointer(&refusal));
            return NULL;
        }
    }
    return fail_null(error, ERROR_FORBIDDEN, "it was altered, or no trusted key signed it");
}
