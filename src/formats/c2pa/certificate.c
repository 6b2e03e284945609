#include "formats/c2pa/certificate.h"

#include "base/text.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#define MIN_RSA_BITS 2048

G_DEFINE_AUTOPTR_CLEANUP_FUNC(X509_CRL, X509_CRL_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(X509_STORE, X509_STORE_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(X509_STORE_CTX, X509_STORE_CTX_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EXTENDED_KEY_USAGE, EXTENDED_KEY_USAGE_free)

static const char *const signing_purposes[] = {
    "1.3.6.1.4.1.62558.2.1",     /* C2PA claim signing */
    "1.3.6.1.5.5.7.3.4",         /* emailProtection */
    "1.3.6.1.5.5.7.3.36",        /* documentSigning */
    "1.3.6.1.4.1.311.76.59.1.9", /* Microsoft's C2PA signing */
};

void chain_free(Chain *chain)
{
    sk_X509_pop_free(chain, X509_free);
}

Chain *chain_from_pem(const char *pem)
{
    g_autoptr(BIO) input = BIO_new_mem_buf(pem, -1);
    Chain *chain = sk_X509_new_null();
    for (X509 *certificate; (certificate = PEM_read_bio_X509(input, NULL, NULL, NULL));)
        sk_X509_push(chain, certificate);
    ERR_clear_error();
    return chain;
}

gboolean chain_leads_to_anchor(Chain *chain, const char *anchors_pem, Instant now)
{
    g_autoptr(Chain) anchors = chain_from_pem(anchors_pem);
    g_autoptr(X509_STORE) store = X509_STORE_new();
    for (int i = 0; i < sk_X509_num(anchors); i++)
        X509_STORE_add_cert(store, sk_X509_value(anchors, i));

    g_autoptr(X509_STORE_CTX) context = X509_STORE_CTX_new();
    if (!X509_STORE_CTX_init(context, store, sk_X509_value(chain, 0), chain))
        return FALSE;
    /* C2PA's trust list names intermediate authorities as well as roots. */
    X509_STORE_CTX_set_flags(context, X509_V_FLAG_PARTIAL_CHAIN);
    X509_STORE_CTX_set_time(context, 0, (time_t)now);
    return X509_verify_cert(context) == 1;
}

/* The lists are the operator's own, like the anchors, so their signatures are not checked. */
gboolean chain_is_revoked(Chain *chain, const char *lists_pem)
{
    g_autoptr(BIO) input = BIO_new_mem_buf(lists_pem, -1);
    for (;;) {
        g_autoptr(X509_CRL) list = PEM_read_bio_X509_CRL(input, NULL, NULL, NULL);
        ERR_clear_error();
        if (!list)
            return FALSE;
        for (int i = 0; i < sk_X509_num(chain); i++)
            if (X509_CRL_get0_by_cert(list, NULL, sk_X509_value(chain, i)) == 1)
                return TRUE;
    }
}

static gboolean has_signing_purpose(const X509 *certificate)
{
    g_autoptr(EXTENDED_KEY_USAGE) purposes =
        X509_get_ext_d2i(certificate, NID_ext_key_usage, NULL, NULL);
    for (int i = 0; i < sk_ASN1_OBJECT_num(purposes); i++) {
        char oid[64];
        OBJ_obj2txt(oid, sizeof oid, sk_ASN1_OBJECT_value(purposes, i), TRUE);
        if (text_position(oid, signing_purposes, G_N_ELEMENTS(signing_purposes)) >= 0)
            return TRUE;
    }
    return FALSE;
}

const char *certificate_flaw(X509 *certificate)
{
    guint32 flags = X509_get_extension_flags(certificate);
    const EVP_PKEY *key = X509_get0_pubkey(certificate);
    if (!key || flags & (EXFLAG_INVALID | EXFLAG_CRITICAL))
        return "is malformed, or has a critical extension that is unknown";
    if (flags & EXFLAG_SS)
        return "is self-signed, and C2PA wants one issued by an authority";
    if (flags & EXFLAG_CA)
        return "is an authority's, not a signer's";
    if (!(flags & EXFLAG_KUSAGE) || !(X509_get_key_usage(certificate) & KU_DIGITAL_SIGNATURE))
        return "lacks the key usage digitalSignature";
    if (!has_signing_purpose(certificate) || X509_get_extended_key_usage(certificate) & XKU_ANYEKU)
        return "needs the extended key usage of C2PA, documentSigning or emailProtection";
    if (X509_get_ext_by_NID(certificate, NID_authority_key_identifier, -1) < 0)
        return "lacks an authority key identifier";
    if ((EVP_PKEY_is_a(key, "RSA") || EVP_PKEY_is_a(key, "RSA-PSS")) &&
        EVP_PKEY_get_bits(key) < MIN_RSA_BITS)
        return "has an RSA key of fewer than " G_STRINGIFY(MIN_RSA_BITS) " bits";
    return NULL;
}

gboolean certificate_is_current(const X509 *certificate, Instant now)
{
    time_t time = (time_t)now;
    return X509_cmp_time(X509_get0_notBefore(certificate), &time) < 0 &&
           X509_cmp_time(X509_get0_notAfter(certificate), &time) > 0;
}

static char *name_part(const X509_NAME *name, int nid)
{
    int position = X509_NAME_get_index_by_NID(name, nid, -1);
    if (position < 0)
        return NULL;
    guchar *bytes = NULL;
    int length =
        ASN1_STRING_to_UTF8(&bytes, X509_NAME_ENTRY_get_data(X509_NAME_get_entry(name, position)));
    char *text = length > 0 ? g_utf8_make_valid((const char *)bytes, length) : NULL;
    OPENSSL_free(bytes);
    return text;
}

char *certificate_name(const X509_NAME *name)
{
    g_autofree char *common = name_part(name, NID_commonName);
    g_autofree char *organization = name_part(name, NID_organizationName);
    if (common && organization && !text_equal(common, organization))
        return g_strconcat(common, ", ", organization, NULL);
    return g_strdup(common ? common : organization);
}
