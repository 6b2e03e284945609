#include "formats/attestations/dsse.h"

#include "base/json_write.h"
#include "base/text.h"

#include <string.h>

enum {
    MAX_SIGNATURES = 16
};

GString *dsse_signed_bytes(const char *type, const void *body, size_t length)
{
    GString *bytes = g_string_new(NULL);
    g_string_printf(bytes, "DSSEv1 %zu %s %zu ", strlen(type), type, length);
    return g_string_append_len(bytes, body, (gssize)length);
}

json_t *statement_new(const char *predicate_type, json_t *predicate)
{
    return json_pack("{s:s, s:[], s:s, s:o}", "_type", IN_TOTO_STATEMENT_TYPE, "subject",
                     "predicateType", predicate_type, "predicate", predicate);
}

void statement_add_subject(json_t *statement, const char *name, const char *sha256)
{
    json_array_append_new(
        member_get(statement, "subject"),
        json_pack("{s:o, s:{s:s}}", "name", json_text(name), "digest", "sha256", sha256));
}

const char *statement_subject_digest(const json_t *statement, size_t index)
{
    const json_t *subject = json_array_get(member_get(statement, "subject"), index);
    return member_text(member_get(subject, "digest"), "sha256");
}

/* Either alphabet, padded or not, as padded standard base64; NULL for anything else. GLib's decoder
 * would skip stray characters, and so accept an altered envelope. */
static char *standard_base64(const char *text)
{
    if (!text)
        return NULL;
    size_t length = strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/-_");
    if (length % 4 == 1 || text[length + strspn(text + length, "=")])
        return NULL;
    GString *standard = g_string_new_len(text, (gssize)length);
    g_strdelimit(standard->str, "-", '+');
    g_strdelimit(standard->str, "_", '/');
    while (standard->len % 4 != 0)
        g_string_append_c(standard, '=');
    return g_string_free(standard, FALSE);
}

void dsse_countersign(json_t *envelope, SigningKey *key)
{
    gsize length = 0;
    g_autofree guchar *body = g_base64_decode(member_text(envelope, "payload"), &length);
    g_autoptr(GString) bytes = dsse_signed_bytes(IN_TOTO_PAYLOAD_TYPE, body, length);
    g_autofree char *signature = signing_key_sign(key, bytes->str, bytes->len);
    json_array_append_new(
        member_get(envelope, "signatures"),
        json_pack("{s:s, s:s}", "keyid", signing_key_id(key).hex, "sig", signature));
}

json_t *dsse_seal(const json_t *statement, SigningKey *key)
{
    g_autofree char *body = json_write(statement, JSON_STYLE_CANONICAL);
    g_autofree char *payload = g_base64_encode((const guchar *)body, strlen(body));
    json_t *envelope = json_pack("{s:s, s:s, s:[]}", "payloadType", IN_TOTO_PAYLOAD_TYPE, "payload",
                                 payload, "signatures");
    dsse_countersign(envelope, key);
    return envelope;
}

/* `keyid` is an unsigned hint, so every signature is tried. */
static gboolean is_signed_by(const json_t *signatures, const GString *bytes, SigningKey *key)
{
    for (size_t i = 0; i < MIN(json_array_size(signatures), MAX_SIGNATURES); i++) {
        g_autofree char *signature =
            standard_base64(member_text(json_array_get(signatures, i), "sig"));
        if (signature && signing_key_verify(key, bytes->str, bytes->len, signature))
            return TRUE;
    }
    return FALSE;
}

json_t *dsse_open(const json_t *envelope, SigningKey *key, GError **error)
{
    const char *type = member_text(envelope, "payloadType");
    const json_t *signatures = member_get(envelope, "signatures");
    g_autofree char *payload = standard_base64(member_text(envelope, "payload"));
    if (!type || !payload || !json_is_array(signatures))
        return fail_null(error, ERROR_INPUT,
                         "not a DSSE envelope: it needs payloadType, a payload in base64 and "
                         "signatures");

    gsize length = 0;
    g_autofree guchar *body = g_base64_decode(payload, &length);
    g_autoptr(GString) bytes = dsse_signed_bytes(type, body, length);
    if (!is_signed_by(signatures, bytes, key))
        return fail_null(error, ERROR_FORBIDDEN, "it was altered, or this key did not sign it");

    g_autoptr(json_t) statement = json_parse((const char *)body, (gssize)length, NULL);
    if (!text_equal(type, IN_TOTO_PAYLOAD_TYPE) ||
        !text_equal(member_text(statement, "_type"), IN_TOTO_STATEMENT_TYPE) ||
        !statement_subject_digest(statement, 0))
        return fail_null(error, ERROR_INPUT, "the envelope does not hold an in-toto statement");
    return g_steal_pointer(&statement);
}
