#include "app/audit/chain.h"

#include "base/json_write.h"
#include "base/text.h"
#include "formats/attestations/keyring.h"

#include <string.h>

void chain_init(Chain *chain, const json_t *pinned, const json_t *rotations, const json_t *revoked)
{
    *chain = (Chain){keyring_new(pinned, rotations, NULL), keyring_new(pinned, rotations, revoked)};
}

void chain_clear(Chain *chain)
{
    g_clear_pointer(&chain->keys, g_ptr_array_unref);
    g_clear_pointer(&chain->unrevoked_keys, g_ptr_array_unref);
    json_decref(chain->last);
    json_decref(chain->last_ranked);
}

static SigningKey *signer_of(const GPtrArray *keys, const json_t *publication)
{
    const char *id = member_text(member_get(publication, "manifest"), "key_id");
    for (guint i = 0; i < keys->len; i++)
        if (text_equal(signing_key_id(keys->pdata[i]).hex, id))
            return keys->pdata[i];
    return NULL;
}

static const char *fault_in(const Chain *chain, const json_t *publication, gint64 number)
{
    const json_t *manifest = member_get(publication, "manifest");
    if (member_integer(publication, "number", 0) != number)
        return "it is missing";
    SigningKey *key = signer_of(chain->keys, publication);
    if (!key)
        return "it is not signed by a trusted key";
    g_autofree char *text = json_write(manifest, JSON_STYLE_CANONICAL);
    const char *signature = member_text(publication, "signature");
    if (!signature || !signing_key_verify(key, text, strlen(text), signature) ||
        !text_equal(digest_text(text).hex, member_text(publication, "digest")))
        return "its manifest does not match its signature";
    if (member_integer(manifest, "number", 0) != number ||
        !text_equal(member_text(manifest, "previous"), member_text(chain->last, "digest")))
        return "it does not follow the one before it";
    return NULL;
}

gboolean chain_take(Chain *chain, json_t *publication, GError **error)
{
    gint64 number = member_integer(chain->last, "number", 0) + 1;
    const char *fault = fault_in(chain, publication, number);
    if (fault)
        return fail(error, ERROR_CONFLICT, "publication %" G_GINT64_FORMAT ": %s", number, fault);
    json_decref(chain->last);
    chain->last = json_incref(publication);
    json_t *manifest = member_get(publication, "manifest");
    if (member_get(member_get(manifest, "ranking"), "digest")) {
        json_decref(chain->last_ranked);
        chain->last_ranked = json_incref(manifest);
    }
    return TRUE;
}

gboolean chain_finish(const Chain *chain, GError **error)
{
    return !chain->last || signer_of(chain->unrevoked_keys, chain->last) ||
           fail(error, ERROR_CONFLICT,
                "the latest publication is signed by a key that was revoked");
}
