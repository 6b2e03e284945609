/* What a gate needs of an export beside its entries: the operator's policy and decisions, and
 * what is denied without being shown, which it names only by hash. It is signed when the export is
 * made. */
#pragma once

#include "app/app.h"
#include "rules/policy/evidence.h"

/* The member of the export's file, and of each manifest whose exports have one. */
#define EXPORTED_DENIALS "denials"

typedef struct {
    char *policy;      /* as policy_public_text() writes it; NULL for the defaults */
    json_t *keys;      /* the stand-in for its entry's state, by the digest of a key */
    json_t *decisions; /* the company's, as decisions_json() lists them */
} ExportedDenials;

void exported_denials_free(ExportedDenials *denials);

/* {statement, key_id, signature}, for the publication with that digest. The caller unrefs. */
MUST_CHECK json_t *exported_denials_sign(App *app, const char *publication, GError **error);

/* `keys` holds the SigningKeys that are trusted. The caller frees. */
MUST_CHECK ExportedDenials *exported_denials_read(const json_t *signed_denials,
                                                  const GPtrArray *keys, const char *publication,
                                                  GError **error);

/* PRESENCE_NONE unless a look-up of the target would be denied without details. */
Presence exported_denials_find(const ExportedDenials *denials, const char *target);
