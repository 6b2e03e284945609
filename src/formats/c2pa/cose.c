#include "formats/c2pa/cose.h"

#include "formats/c2pa/cbor_value.h"

#include <openssl/ec.h>
#include <openssl/rsa.h>

#define SIGN1_TAG "\xD2" /* tag 18, which libcbor 0.8 cannot read */
#define MAX_CHAIN 10

enum {
    HEADER_ALGORITHM = 1,
    HEADER_CHAIN = 33
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ECDSA_SIG, ECDSA_SIG_free)

typedef enum {
    FAMILY_ECDSA,
    FAMILY_PSS,
    FAMILY_EDDSA
} Family;

typedef struct {
    int id;
    Family family;
    const char *digest;
    const char *curve; /* that goes with it when signing */
} Algorithm;

static const Algorithm algorithms[] = {
    {-7, FAMILY_ECDSA, "SHA256", "prime256v1"},
    {-35, FAMILY_ECDSA, "SHA384", "secp384r1"},
    {-36, FAMILY_ECDSA, "SHA512", "secp521r1"},
    {-37, FAMILY_PSS, "SHA256"},
    {-38, FAMILY_PSS, "SHA384"},
    {-39, FAMILY_PSS, "SHA512"},
    {-8, FAMILY_EDDSA},
};

static gboolean is_of_family(const EVP_PKEY *key, Family family)
{
    if (family == FAMILY_PSS)
        return EVP_PKEY_is_a(key, "RSA") || EVP_PKEY_is_a(key, "RSA-PSS");
    return EVP_PKEY_is_a(key, family == FAMILY_ECDSA ? "EC" : "ED25519");
}

static const Algorithm *algorithm_for_key(const EVP_PKEY *key)
{
    char curve[32] = "";
    if (is_of_family(key, FAMILY_ECDSA))
        EVP_PKEY_get_group_name(key, curve, sizeof curve, NULL);
    for (const Algorithm *each = algorithms; each < algorithms + G_N_ELEMENTS(algorithms); each++)
        if (is_of_family(key, each->family) && (!each->curve || strcmp(each->curve, curve) == 0))
            return each;
    return NULL;
}

static const Algorithm *algorithm_by_id(gint64 id)
{
    for (size_t i = 0; i < G_N_ELEMENTS(algorithms); i++)
        if (algorithms[i].id == id)
            return &algorithms[i];
    return NULL;
}

gboolean cose_can_sign_with(const EVP_PKEY *key)
{
    return algorithm_for_key(key) != NULL;
}

static GByteArray *signed_message(Slice protected_header, Slice claim)
{
    GByteArray *message = g_byte_array_new();
    cbor_put_array(message, 4);
    cbor_put_text(message, "Signature1");
    cbor_put_bytes(message, protected_header);
    cbor_put_bytes(message, (Slice){0});
    cbor_put_bytes(message, claim);
    return message;
}

static gboolean set_padding(EVP_PKEY_CTX *context, const Algorithm *algorithm)
{
    return algorithm->family != FAMILY_PSS ||
           (EVP_PKEY_CTX_set_rsa_padding(context, RSA_PKCS1_PSS_PADDING) > 0 &&
            EVP_PKEY_CTX_set_rsa_pss_saltlen(context, RSA_PSS_SALTLEN_DIGEST) > 0);
}

/* COSE writes an ECDSA signature as two numbers of this width, where OpenSSL uses DER. */
static int ecdsa_width(const EVP_PKEY *key)
{
    return (EVP_PKEY_get_bits(key) + 7) / 8;
}

static void ecdsa_from_der(GByteArray *signature, int width)
{
    const guchar *der = signature->data;
    g_autoptr(ECDSA_SIG) pair = d2i_ECDSA_SIG(NULL, &der, signature->len);
    g_byte_array_set_size(signature, 2 * (guint)width);
    BN_bn2binpad(ECDSA_SIG_get0_r(pair), signature->data, width);
    BN_bn2binpad(ECDSA_SIG_get0_s(pair), signature->data + width, width);
}

static void ecdsa_to_der(GByteArray *signature, int width)
{
    g_autoptr(ECDSA_SIG) pair = ECDSA_SIG_new();
    ECDSA_SIG_set0(pair, BN_bin2bn(signature->data, width, NULL),
                   BN_bin2bn(signature->data + width, width, NULL));
    guchar *der = g_byte_array_set_size(signature, (guint)i2d_ECDSA_SIG(pair, NULL))->data;
    i2d_ECDSA_SIG(pair, &der);
}

static GByteArray *sign_message(EVP_PKEY *key, const Algorithm *algorithm, Slice message)
{
    size_t length = (size_t)EVP_PKEY_get_size(key);
    g_autoptr(GByteArray) signature = g_byte_array_set_size(g_byte_array_new(), (guint)length);
    g_autoptr(EVP_MD_CTX) context = EVP_MD_CTX_new();
    EVP_PKEY_CTX *key_context = NULL;
    if (EVP_DigestSignInit_ex(context, &key_context, algorithm->digest, NULL, NULL, key, NULL) !=
            1 ||
        !set_padding(key_context, algorithm) ||
        EVP_DigestSign(context, signature->data, &length, message.data, message.length) != 1)
        return NULL;

    g_byte_array_set_size(signature, (guint)length);
    if (algorithm->family == FAMILY_ECDSA)
        ecdsa_from_der(signature, ecdsa_width(key));
    return g_steal_pointer(&signature);
}

static gboolean verify_message(EVP_PKEY *key, const Algorithm *algorithm, Slice message,
                               Slice given)
{
    if (!is_of_family(key, algorithm->family))
        return FALSE;
    g_autoptr(GByteArray) signature = g_byte_array_new();
    bytes_append(signature, given.data, given.length);
    if (algorithm->family == FAMILY_ECDSA) {
        if (given.length != 2 * (size_t)ecdsa_width(key))
            return FALSE;
        ecdsa_to_der(signature, ecdsa_width(key));
    }

    g_autoptr(EVP_MD_CTX) context = EVP_MD_CTX_new();
    EVP_PKEY_CTX *key_context = NULL;
    return EVP_DigestVerifyInit_ex(context, &key_context, algorithm->digest, NULL, NULL, key,
                                   NULL) == 1 &&
           set_padding(key_context, algorithm) &&
           EVP_DigestVerify(context, signature->data, signature->len, message.data,
                            message.length) == 1;
}

static GByteArray *protected_header(const Algorithm *algorithm, const Chain *chain)
{
    GByteArray *header = g_byte_array_new();
    cbor_put_map(header, 2);
    cbor_put_integer(header, HEADER_ALGORITHM);
    cbor_put_integer(header, algorithm->id);
    cbor_put_integer(header, HEADER_CHAIN);
    if (sk_X509_num(chain) > 1)
        cbor_put_array(header, (size_t)sk_X509_num(chain));
    for (int i = 0; i < sk_X509_num(chain); i++) {
        guchar *der = NULL;
        int length = i2d_X509(sk_X509_value(chain, i), &der);
        cbor_put_bytes(header, (Slice){der, (size_t)MAX(length, 0)});
        OPENSSL_free(der);
    }
    return header;
}

GByteArray *cose_sign(EVP_PKEY *key, const Chain *chain, Slice claim)
{
    const Algorithm *algorithm = algorithm_for_key(key);
    g_autoptr(GByteArray) header = protected_header(algorithm, chain);
    g_autoptr(GByteArray) message = signed_message(slice_of_array(header), claim);
    g_autoptr(GByteArray) signature = sign_message(key, algorithm, slice_of_array(message));
    if (!signature)
        return NULL;

    GByteArray *out = g_byte_array_new();
    bytes_append(out, SIGN1_TAG, 1);
    cbor_put_array(out, 4);
    cbor_put_bytes(out, slice_of_array(header));
    cbor_put_map(out, 0);
    cbor_put_null(out);
    cbor_put_bytes(out, slice_of_array(signature));
    return out;
}

/* One certificate, or an array of them. */
static Chain *read_chain(const Cbor *value)
{
    size_t count = cbor_value_count(value);
    g_autoptr(Chain) chain = sk_X509_new_null();
    for (size_t i = 0; i < CLAMP(count, 1, MAX_CHAIN); i++) {
        Slice der = cbor_value_bytes(count ? cbor_value_at(value, i) : value);
        X509 *certificate = der.data ? d2i_X509(NULL, &der.data, (long)der.length) : NULL;
        if (!certificate)
            return NULL;
        sk_X509_push(chain, certificate);
    }
    return g_steal_pointer(&chain);
}

/* Early manifests label the chain by name, and some leave it unprotected. */
static const Cbor *find_chain(const Cbor *header)
{
    const Cbor *chain = cbor_value_numbered(header, HEADER_CHAIN);
    return chain ? chain : cbor_value_member(header, "x5chain");
}

CoseCheck cose_verify(Slice signature, Slice claim)
{
    if (!slice_has_at(signature, 0, SIGN1_TAG, 1))
        return (CoseCheck){COSE_MALFORMED};
    g_autoptr(Cbor) parts = cbor_value_parse(slice_skip(signature, 1));
    Slice header_bytes = cbor_value_bytes(cbor_value_at(parts, 0));
    g_autoptr(Cbor) header = cbor_value_parse(header_bytes);
    const Cbor *unprotected = cbor_value_at(parts, 1);
    if (cbor_value_count(parts) != 4 || !header)
        return (CoseCheck){COSE_MALFORMED};

    CoseCheck check = {
        .chain = read_chain(find_chain(header) ? find_chain(header) : find_chain(unprotected)),
        .has_time_stamp =
            cbor_value_member(unprotected, "sigTst") || cbor_value_member(unprotected, "sigTst2"),
    };
    EVP_PKEY *key = check.chain ? X509_get0_pubkey(sk_X509_value(check.chain, 0)) : NULL;
    const Algorithm *algorithm =
        algorithm_by_id(cbor_value_integer(cbor_value_numbered(header, HEADER_ALGORITHM), 0));
    g_autoptr(GByteArray) message = signed_message(header_bytes, claim);
    if (!key)
        check.outcome = COSE_MALFORMED;
    else if (!algorithm || !cose_can_sign_with(key))
        check.outcome = COSE_UNKNOWN_ALGORITHM;
    else if (verify_message(key, algorithm, slice_of_array(message),
                            cbor_value_bytes(cbor_value_at(parts, 3))))
        check.outcome = COSE_MATCH;
    else
        check.outcome = COSE_MISMATCH;
    return check;
}

void cose_check_clear(CoseCheck *check)
{
    g_clear_pointer(&check->chain, chain_free);
}
