#include "formats/c2pa/c2pa.h"
#include "formats/c2pa/cbor_value.h"
#include "formats/c2pa/cose.h"
#include "formats/c2pa/image.h"
#include "formats/c2pa/jumbf.h"
#include "formats/c2pa/labels.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/sha.h>

struct C2paSigner {
    EVP_PKEY *key;
    Chain *chain;
};

/* All that goes into one manifest. */
typedef struct {
    const C2paSigner *signer;
    const C2paStatement *statement;
    const char *id;
    guchar file_hash[SHA256_DIGEST_LENGTH];
    size_t excluded_start, excluded_length; /* the manifest's own place; 0 for a sidecar */
} Plan;

static gboolean check_signer(const C2paSigner *signer, Instant now, GError **error)
{
    if (sk_X509_num(signer->chain) == 0)
        return fail(error, ERROR_INPUT, "there is no certificate in PEM form");
    if (!signer->key)
        return fail(error, ERROR_INPUT, "there is no private key in PEM form without a passphrase");
    X509 *certificate = sk_X509_value(signer->chain, 0);
    if (X509_check_private_key(certificate, signer->key) != 1)
        return fail(error, ERROR_INPUT, "the key does not belong to the first certificate");
    if (!cose_can_sign_with(signer->key))
        return fail(error, ERROR_INPUT, "the key must be P-256, P-384, P-521, RSA or Ed25519");
    if (certificate_flaw(certificate))
        return fail(error, ERROR_INPUT, "the certificate %s", certificate_flaw(certificate));
    /* The reference validator cannot read a manifest whose signer has none. */
    if (X509_NAME_get_index_by_NID(X509_get_subject_name(certificate), NID_organizationName, -1) <
        0)
        return fail(error, ERROR_INPUT, "the certificate's subject names no organization (O)");
    if (!certificate_is_current(certificate, now))
        return fail(error, ERROR_INPUT, "the certificate has expired, or is not valid yet");
    return TRUE;
}

C2paSigner *c2pa_signer_from_pem(const char *chain_pem, const char *key_pem, Instant now,
                                 GError **error)
{
    char no_passphrase[] = ""; /* or OpenSSL would ask at the terminal */
    g_autoptr(BIO) key_input = BIO_new_mem_buf(key_pem, -1);
    g_autoptr(C2paSigner) signer = g_new(C2paSigner, 1);
    signer->key = PEM_read_bio_PrivateKey(key_input, NULL, NULL, no_passphrase);
    signer->chain = chain_from_pem(chain_pem);

    /* A manifest carries the chain without its root. */
    int last = sk_X509_num(signer->chain) - 1;
    if (last > 0 && X509_self_signed(sk_X509_value(signer->chain, last), FALSE) == 1)
        X509_free(sk_X509_pop(signer->chain));

    gboolean is_usable = check_signer(signer, now, error);
    ERR_clear_error();
    return is_usable ? g_steal_pointer(&signer) : NULL;
}

void c2pa_signer_free(C2paSigner *signer)
{
    EVP_PKEY_free(signer->key);
    chain_free(signer->chain);
    g_free(signer);
}

gboolean c2pa_can_embed(GBytes *file)
{
    return image_format(slice_of_bytes(file)) != IMAGE_OTHER;
}

static GByteArray *actions_assertion(const C2paStatement *statement)
{
    GByteArray *out = g_byte_array_new();
    cbor_put_map(out, 1);
    cbor_put_text(out, "actions");
    cbor_put_array(out, 1);
    cbor_put_map(out, statement->source_type ? 3 : 2);
    cbor_put_text_pair(out, "action", "c2pa.created");
    cbor_put_text_pair(out, "when", instant_rfc3339(statement->time).text);
    if (statement->source_type)
        cbor_put_text_pair(out, "digitalSourceType", statement->source_type);
    return out;
}

static GByteArray *hash_assertion(const Plan *plan)
{
    GByteArray *out = g_byte_array_new();
    cbor_put_map(out, plan->excluded_start ? 4 : 3);
    if (plan->excluded_start) {
        cbor_put_text(out, "exclusions");
        cbor_put_array(out, 1);
        cbor_put_map(out, 2);
        cbor_put_text(out, "start");
        cbor_put_integer(out, (gint64)plan->excluded_start);
        cbor_put_text(out, "length");
        cbor_put_integer(out, (gint64)plan->excluded_length);
    }
    cbor_put_text_pair(out, "alg", "sha256");
    cbor_put_text(out, "hash");
    cbor_put_bytes(out, (Slice){plan->file_hash, sizeof plan->file_hash});
    cbor_put_text(out, "pad");
    cbor_put_bytes(out, (Slice){0});
    return out;
}

/* Appends the assertion's box to `assertions`, and a reference with its hash to `claim`. */
static void add_assertion(GByteArray *assertions, GByteArray *claim, const char *label,
                          const GByteArray *content)
{
    size_t payload_start = assertions->len + JUMBF_HEADER_BYTES;
    jumbf_append_cbor(assertions, KIND_CBOR, label, slice_of_array(content));
    guchar hash[SHA256_DIGEST_LENGTH];
    SHA256(assertions->data + payload_start, assertions->len - payload_start, hash);

    g_autofree char *url = g_strconcat(URL_PREFIX LABEL_ASSERTIONS "/", label, NULL);
    cbor_put_map(claim, 2);
    cbor_put_text_pair(claim, "url", url);
    cbor_put_text(claim, "hash");
    cbor_put_bytes(claim, (Slice){hash, sizeof hash});
}

static GByteArray *build_claim(const Plan *plan, const char *label, GByteArray *assertions)
{
    g_autofree char *instance = g_strconcat("xmp:iid:", plan->id, NULL);
    g_autofree char *title = g_utf8_make_valid(plan->statement->title, -1);
    g_autofree char *signature_url =
        g_strconcat(URL_PREFIX "/" LABEL_STORE "/", label, "/" LABEL_SIGNATURE, NULL);
    g_autoptr(GByteArray) actions = actions_assertion(plan->statement);
    g_autoptr(GByteArray) hash = hash_assertion(plan);

    GByteArray *claim = g_byte_array_new();
    cbor_put_map(claim, 6);
    cbor_put_text_pair(claim, "instanceID", instance);
    cbor_put_text(claim, "claim_generator_info");
    cbor_put_map(claim, 2);
    cbor_put_text_pair(claim, "name", "Assay");
    cbor_put_text_pair(claim, "version", ASSAY_VERSION);
    cbor_put_text_pair(claim, "signature", signature_url);
    cbor_put_text_pair(claim, "dc:title", title);
    cbor_put_text_pair(claim, "alg", "sha256");
    cbor_put_text(claim, "created_assertions");
    cbor_put_array(claim, 2);
    add_assertion(assertions, claim, LABEL_ACTIONS, actions);
    add_assertion(assertions, claim, LABEL_DATA_HASH, hash);
    return claim;
}

static GByteArray *build_store(const Plan *plan, GError **error)
{
    g_autofree char *label = g_strconcat("urn:c2pa:", plan->id, NULL);
    g_autoptr(GByteArray) assertions = g_byte_array_new();
    g_autoptr(GByteArray) claim = build_claim(plan, label, assertions);
    g_autoptr(GByteArray) signature =
        cose_sign(plan->signer->key, plan->signer->chain, slice_of_array(claim));
    if (!signature) {
        ERR_clear_error();
        return fail_null(error, ERROR_INPUT,
                         "the key does not allow a signature that C2PA accepts");
    }

    g_autoptr(GByteArray) parts = g_byte_array_new();
    jumbf_append(parts, KIND_ASSERTIONS, LABEL_ASSERTIONS, slice_of_array(assertions));
    jumbf_append_cbor(parts, KIND_CLAIM, LABEL_CLAIM, slice_of_array(claim));
    jumbf_append_cbor(parts, KIND_SIGNATURE, LABEL_SIGNATURE, slice_of_array(signature));
    g_autoptr(GByteArray) manifest = g_byte_array_new();
    jumbf_append(manifest, KIND_MANIFEST, label, slice_of_array(parts));
    GByteArray *store = g_byte_array_new();
    jumbf_append(store, KIND_STORE, LABEL_STORE, slice_of_array(manifest));
    return store;
}

/* The manifest states its own length, which can make it longer, so it is built until that holds. */
static GByteArray *build_framed_store(Plan *plan, const ImageLayout *layout, GError **error)
{
    plan->excluded_start = layout->start;
    for (;;) {
        g_autoptr(GByteArray) store = build_store(plan, error);
        if (!store)
            return NULL;
        g_autoptr(GByteArray) framed = image_frame_store(layout, slice_of_array(store));
        if (framed->len == plan->excluded_length)
            return g_steal_pointer(&framed);
        plan->excluded_length = framed->len;
    }
}

GBytes *c2pa_sign(const C2paSigner *signer, GBytes *file, const C2paStatement *statement,
                  GError **error)
{
    Slice content = slice_of_bytes(file);
    g_auto(ImageLayout) layout = image_layout(content);
    if (layout.store)
        return fail_null(error, ERROR_CONFLICT, "the image is already signed");
    if (layout.damage)
        return fail_null(error, ERROR_INPUT, "the image is damaged: %s", layout.damage);

    g_autofree char *id = g_uuid_string_random();
    Plan plan = {signer, statement, id};
    SHA256(content.data, content.length, plan.file_hash);
    if (layout.format == IMAGE_OTHER) {
        GByteArray *store = build_store(&plan, error);
        return store ? g_byte_array_free_to_bytes(store) : NULL;
    }

    g_autoptr(GByteArray) framed = build_framed_store(&plan, &layout, error);
    if (!framed)
        return NULL;
    GString *image = g_string_new_len((const char *)content.data, (gssize)content.length);
    g_string_insert_len(image, (gssize)layout.start, (const char *)framed->data, framed->len);
    return g_string_free_to_bytes(image);
}
