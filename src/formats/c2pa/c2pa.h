/* Content Credentials (C2PA): signs a file, and verifies a signed one. Nothing is ever fetched. */
#pragma once

#include "base/json.h"

#define C2PA_SIDECAR_SUFFIX ".c2pa"
#define C2PA_MEDIA_TYPE "application/c2pa"

/* A private key with its certificate chain. */
typedef struct C2paSigner C2paSigner;

/* `chain_pem` starts with the signer's own certificate. Refuses, with the cause, a pair that does
 * not match or that validators would reject at `now`. The caller frees. */
MUST_CHECK C2paSigner *c2pa_signer_from_pem(const char *chain_pem, const char *key_pem, Instant now,
                                            GError **error);

/* A new key and a chain for it, under a root that nobody trusts and whose name says so. The text
 * holds both, so it serves as either argument above. The caller frees. */
char *c2pa_generate_pem(const char *organization, Instant now);

void c2pa_signer_free(C2paSigner *signer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(C2paSigner, c2pa_signer_free)

/* Whether the file is a PNG or a JPEG, which hold their manifest. Others need a sidecar. */
gboolean c2pa_can_embed(GBytes *file);

/* What a manifest says of its file. */
typedef struct {
    const char *title;
    const char *source_type; /* C2PA_SOURCE_*, or NULL to say nothing of how it was made */
    Instant time;
} C2paStatement;

#define C2PA_SOURCE_SCREEN "http://cv.iptc.org/newscodes/digitalsourcetype/screenCapture"
#define C2PA_SOURCE_DATA "http://cv.iptc.org/newscodes/digitalsourcetype/dataDrivenMedia"

/* If c2pa_can_embed(file), the file with a manifest in it; otherwise the manifest alone, to keep
 * beside the unchanged file. A damaged image is ERROR_INPUT, and one that is already signed is
 * ERROR_CONFLICT. The caller unrefs. */
MUST_CHECK GBytes *c2pa_sign(const C2paSigner *signer, GBytes *file, const C2paStatement *statement,
                             GError **error);

typedef enum {
    C2PA_UNSIGNED,
    C2PA_INVALID, /* changed since signing, malformed, or bound in a way that we cannot check */
    C2PA_VALID,   /* intact, but anyone could have signed it */
    C2PA_TRUSTED, /* intact, and the signer's chain leads to one of the anchors */
} C2paState;

typedef struct {
    C2paState state;
    gboolean is_sidecar;
    char *title, *generator, *signer, *issuer; /* as the manifest states them; each may be NULL */
    json_t *failures;                          /* [{code, message}], with C2PA's status codes */
    json_t *not_checked;                       /* a list of texts */
} C2paReport;

/* `sidecar` is used when the file holds no manifest. It and `anchors_pem`, the trusted roots, may
 * be NULL. The caller frees. */
C2paReport *c2pa_verify(GBytes *file, GBytes *sidecar, const char *anchors_pem, Instant now);

void c2pa_report_free(C2paReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(C2paReport, c2pa_report_free)

const char *c2pa_state_name(C2paState state);    /* "trusted", "valid", "invalid", "unsigned" */
const char *c2pa_state_meaning(C2paState state); /* a sentence for readers */

/* {state, manifest: "embedded" | "sidecar" | null, title, generator, signer, issuer, failures,
 * not_checked}. The caller unrefs. */
json_t *c2pa_report_json(const C2paReport *report);
