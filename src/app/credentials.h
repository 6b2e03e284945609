/* Content Credentials with the certificate and the trust anchors that the settings name. */
#pragma once

#include "formats/c2pa/c2pa.h"
#include "settings/settings.h"

#define GENERATED_CERTIFICATE_FILE "c2pa-untrusted.pem"

/* The operator's certificate, or else one that is generated in the data folder on first use.
 * The caller frees. */
MUST_CHECK C2paSigner *credentials_signer(const Settings *settings, const char *data_folder,
                                          Instant now, GError **error);

/* See c2pa_verify(). It fails only when the trust anchors cannot be read. The caller frees. */
MUST_CHECK C2paReport *credentials_verify(const Settings *settings, GBytes *file, GBytes *sidecar,
                                          Instant now, GError **error);
