#include "base/message.h"
#include "base/text.h"
#include "formats/c2pa/c2pa.h"
#include "formats/c2pa/cbor_value.h"
#include "formats/c2pa/cose.h"
#include "formats/c2pa/image.h"
#include "formats/c2pa/jumbf.h"
#include "formats/c2pa/labels.h"

#include <openssl/err.h>

#define MAX_ASSERTIONS 256
#define LONGEST_SHOWN_TEXT 200

typedef struct {
    C2paReport *report;
    Slice file;
    const ImageLayout *layout; /* NULL for a sidecar */
    const char *anchors_pem;
    Instant now;

    Jumbf manifest, assertions;
    const Cbor *claim;
    json_t *declared; /* the labels of the assertions that the claim lists */
    int data_hashes;
    gboolean has_other_binding, has_ingredients, is_trusted;
} Check;

G_GNUC_PRINTF(3, 4)
static void add_failure(Check *check, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autoptr(json_t) message = message_from_list(format, arguments);
    va_end(arguments);
    g_autofree char *shown = text_shorten(message_text(message), LONGEST_SHOWN_TEXT);
    json_t *failure = json_pack("{s:s}", "code", code);
    member_set_message(failure, "message",
                       text_equal(shown, message_text(message)) ? json_incref(message)
                                                                : json_text(shown));
    json_array_append_new(check->report->failures, failure);
}

static void add_not_checked(Check *check, const char *text)
{
    json_array_append_new(check->report->not_checked, json_string(text));
}

static char *shown_text(const Cbor *value)
{
    g_autofree char *text = cbor_value_text(value);
    return text_shorten(text, LONGEST_SHOWN_TEXT);
}

/* `holder` has a "hash" of the two parts, by its own "alg" or else the claim's. */
static gboolean hash_matches(const Check *check, const Cbor *holder, Slice first, Slice second)
{
    static const char *const allowed[] = {"sha256", "sha384", "sha512"};
    g_autofree char *name = cbor_value_text(cbor_value_member(holder, "alg"));
    if (!name)
        name = cbor_value_text(cbor_value_member(check->claim, "alg"));
    if (text_position(name, allowed, G_N_ELEMENTS(allowed)) < 0)
        return FALSE;

    guchar hash[EVP_MAX_MD_SIZE];
    unsigned length = 0;
    g_autoptr(EVP_MD_CTX) context = EVP_MD_CTX_new();
    return EVP_DigestInit(context, EVP_get_digestbyname(name)) &&
           EVP_DigestUpdate(context, first.data, first.length) &&
           EVP_DigestUpdate(context, second.data, second.length) &&
           EVP_DigestFinal(context, hash, &length) &&
           slice_equal((Slice){hash, length}, cbor_value_bytes(cbor_value_member(holder, "hash")));
}

/* Bytes left out of the hash could be changed freely, so only the manifest's own may be. */
static gboolean excludes_only(const Cbor *exclusions, size_t start, size_t length)
{
    size_t end = start;
    for (size_t i = 0; i < cbor_value_count(exclusions); i++) {
        const Cbor *range = cbor_value_at(exclusions, i);
        gint64 range_length = cbor_value_integer(cbor_value_member(range, "length"), -1);
        if (range_length == 0)
            continue;
        if (cbor_value_integer(cbor_value_member(range, "start"), -1) != (gint64)end ||
            range_length < 0 || (size_t)range_length > start + length - end)
            return FALSE;
        end += (size_t)range_length;
    }
    return end == start + length;
}

static void check_data_hash(Check *check, const Jumbf *assertion)
{
    g_autoptr(Cbor) binding = cbor_value_parse(jumbf_cbor(assertion));
    size_t start = check->layout ? check->layout->start : 0;
    size_t length = check->layout ? check->layout->length : 0;
    if (!excludes_only(cbor_value_member(binding, "exclusions"), start, length))
        add_failure(check, "assertion.dataHash.mismatch",
                    "the signature leaves out bytes other than the manifest's own");
    else if (!hash_matches(check, binding, (Slice){check->file.data, start},
                           slice_skip(check->file, start + length)))
        add_failure(check, "assertion.dataHash.mismatch",
                    "the file is not the one that was signed");
}

/* The label in a reference to one of this manifest's assertions, or NULL. */
static const char *assertion_label(const Check *check, const char *url)
{
    const char *relative = URL_PREFIX LABEL_ASSERTIONS "/";
    g_autofree char *absolute = g_strconcat(URL_PREFIX "/" LABEL_STORE "/", check->manifest.label,
                                            "/" LABEL_ASSERTIONS "/", NULL);
    if (url && g_str_has_prefix(url, relative))
        return url + strlen(relative);
    return url && g_str_has_prefix(url, absolute) ? url + strlen(absolute) : NULL;
}

static void check_assertion(Check *check, const Cbor *reference)
{
    g_autofree char *url = cbor_value_text(cbor_value_member(reference, "url"));
    const char *label = assertion_label(check, url);
    Jumbf assertion;
    if (!label || !jumbf_find(&check->assertions, label, &assertion)) {
        add_failure(check, "assertion.missing", "the claim lists %s, which the manifest lacks",
                    url ? url : "an assertion");
        return;
    }
    if (json_list_has(check->declared, label))
        return;
    json_array_append_new(check->declared, json_string(label));

    if (!hash_matches(check, reference, assertion.payload, (Slice){0}))
        add_failure(check, "assertion.hashedURI.mismatch",
                    N_("[assertion_changed] the assertion %s was changed"), label);
    if (g_str_has_prefix(label, LABEL_DATA_HASH)) {
        if (++check->data_hashes == 1)
            check_data_hash(check, &assertion);
    } else if (g_str_has_prefix(label, "c2pa.hash.")) {
        check->has_other_binding = TRUE;
    }
    check->has_ingredients = check->has_ingredients || g_str_has_prefix(label, "c2pa.ingredient");
}

static size_t count_assertions(const Check *check)
{
    size_t count = 0;
    Jumbf assertion;
    Slice rest = check->assertions.children;
    while (jumbf_next(&rest, &assertion))
        count++;
    return count + (rest.length > 0);
}

static void check_assertions(Check *check)
{
    static const char *const lists[] = {"created_assertions", "gathered_assertions", "assertions"};
    size_t present = count_assertions(check);
    if (present > MAX_ASSERTIONS) {
        add_failure(check, "general.error", "the manifest has more than %d assertions",
                    MAX_ASSERTIONS);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        const Cbor *references = cbor_value_member(check->claim, lists[i]);
        for (size_t k = 0; k < cbor_value_count(references); k++)
            check_assertion(check, cbor_value_at(references, k));
    }

    if (present > json_array_size(check->declared))
        add_failure(check, "assertion.undeclared", "the manifest holds an unsigned assertion");
    if (check->data_hashes > 1)
        add_failure(check, "assertion.multipleHardBindings",
                    "the manifest has several data hashes");
    else if (check->data_hashes == 0 && check->has_other_binding)
        add_failure(check, "general.error",
                    "the manifest is bound by box or video hashes, which Assay cannot check");
    else if (check->data_hashes == 0)
        add_failure(check, "claim.hardBindings.missing", "nothing binds the manifest to this file");
}

static void check_signer(Check *check, const CoseCheck *signature)
{
    X509 *certificate = sk_X509_value(signature->chain, 0);
    check->report->signer = certificate_name(X509_get_subject_name(certificate));
    check->report->issuer = certificate_name(X509_get_issuer_name(certificate));
    if (certificate_flaw(certificate))
        add_failure(check, "signingCredential.invalid", "the certificate %s",
                    certificate_flaw(certificate));

    /* A time stamp may show that it was in force at signing. That is never taken on trust. */
    gboolean is_current = certificate_is_current(certificate, check->now);
    if (!is_current && signature->has_time_stamp)
        add_not_checked(check,
                        "whether the certificate, which is out of date, was in force at signing");
    else if (!is_current)
        add_failure(check, "signingCredential.expired",
                    "the certificate has expired, or is not valid yet");

    if (check->anchors_pem)
        check->is_trusted = chain_leads_to_anchor(signature->chain, check->anchors_pem, check->now);
    else
        add_not_checked(check, "who the signer is: no trust anchors are set");
    /* A list may be old, or of another authority, so only a revocation is ever known. */
    if (check->anchors_pem && chain_is_revoked(signature->chain, check->anchors_pem))
        add_failure(check, "signingCredential.revoked", "the certificate was revoked");
    else
        add_not_checked(check, "whether the certificate was revoked");
    add_not_checked(check, signature->has_time_stamp
                               ? "when it was signed: the time stamp is not read"
                               : "when it was signed: there is no time stamp");
}

static void check_signature(Check *check, Slice claim)
{
    Jumbf box;
    if (!jumbf_find(&check->manifest, LABEL_SIGNATURE, &box)) {
        add_failure(check, "claimSignature.missing", "the manifest has no signature");
        return;
    }
    g_auto(CoseCheck) signature = cose_verify(jumbf_cbor(&box), claim);
    if (signature.outcome == COSE_MALFORMED) {
        add_failure(check, "claimSignature.mismatch", "the signature is malformed");
        return;
    }
    if (signature.outcome == COSE_UNKNOWN_ALGORITHM)
        add_failure(check, "algorithm.unsupported",
                    "C2PA does not allow the signature's algorithm");
    else if (signature.outcome == COSE_MISMATCH)
        add_failure(check, "claimSignature.mismatch", "the claim is not the one that was signed");
    check_signer(check, &signature);
}

static char *generator_name(const Cbor *claim)
{
    const Cbor *info = cbor_value_member(claim, "claim_generator_info");
    if (cbor_value_count(info) > 0)
        info = cbor_value_at(info, 0);
    g_autofree char *name = shown_text(cbor_value_member(info, "name"));
    g_autofree char *version = shown_text(cbor_value_member(info, "version"));
    return name ? g_strjoin(" ", name, version, NULL)
                : shown_text(cbor_value_member(claim, "claim_generator"));
}

/* The last manifest in the store is the one that speaks for the file as it is now. */
static gboolean find_active_manifest(Check *check, Slice bytes)
{
    Jumbf store;
    if (!jumbf_next(&bytes, &store) || !text_equal(store.kind, KIND_STORE) ||
        !text_equal(store.label, LABEL_STORE))
        return FALSE;
    int count = 0;
    while (jumbf_next(&store.children, &check->manifest))
        count++;
    check->has_ingredients = count > 1;
    return count > 0 && store.children.length == 0;
}

static void check_store(Check *check, Slice store)
{
    Jumbf claim_box;
    if (!find_active_manifest(check, store) ||
        !jumbf_find(&check->manifest, LABEL_ASSERTIONS, &check->assertions) ||
        !(jumbf_find(&check->manifest, LABEL_CLAIM, &claim_box) ||
          jumbf_find(&check->manifest, LABEL_CLAIM_V1, &claim_box))) {
        add_failure(check, "claim.missing", "the manifest is malformed, or of an unknown kind");
        return;
    }
    g_autoptr(Cbor) claim = cbor_value_parse(jumbf_cbor(&claim_box));
    if (!claim) {
        add_failure(check, "claim.cbor.invalid", "the claim is malformed");
        return;
    }
    check->claim = claim;
    check->report->title = shown_text(cbor_value_member(claim, "dc:title"));
    check->report->generator = generator_name(claim);
    check_signature(check, jumbf_cbor(&claim_box));
    check_assertions(check);
    if (check->has_ingredients)
        add_not_checked(check, "the earlier manifests and the ingredients that it names");
    add_not_checked(check, "whether what the manifest says is true");
}

static C2paState judge(Check *check, Slice store)
{
    g_autoptr(json_t) declared = check->declared = json_array();
    check_store(check, store);
    ERR_clear_error(); /* or the thread's next TLS call would be blamed */

    const json_t *failures = check->report->failures;
    if (json_array_size(failures) == 0 && check->layout && check->layout->damage)
        add_failure(check, "general.error", "the image is damaged: %s", check->layout->damage);
    if (json_array_size(failures) > 0)
        return C2PA_INVALID;
    return check->is_trusted ? C2PA_TRUSTED : C2PA_VALID;
}

C2paReport *c2pa_verify(GBytes *file, GBytes *sidecar, const char *anchors_pem, Instant now)
{
    C2paReport *report = g_new(C2paReport, 1);
    *report = (C2paReport){C2PA_UNSIGNED, .failures = json_array(), .not_checked = json_array()};
    Check check = {report, slice_of_bytes(file), .anchors_pem = anchors_pem, .now = now};
    g_auto(ImageLayout) layout = image_layout(check.file);
    if (layout.store) {
        check.layout = &layout;
        report->state = judge(&check, slice_of_array(layout.store));
    } else if (sidecar) {
        report->is_sidecar = TRUE;
        report->state = judge(&check, slice_of_bytes(sidecar));
    } else {
        if (layout.format == IMAGE_OTHER)
            add_not_checked(&check, "a manifest inside the file: only PNG and JPEG are searched");
        add_not_checked(&check, "a manifest kept on another server");
    }
    return report;
}
