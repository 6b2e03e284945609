/* Transcripts become public, and a server may repeat the credentials that it was given. */
#pragma once

#include "base/json.h"

/* Replaces each of the `secrets`, a list of texts, in every string within `value`. Those too short
 * to be secret are passed over, since they would match ordinary words. */
void redact_secrets(json_t *value, const json_t *secrets);
