/* What can be claimed about an entry, and the one check that every way in goes through. */
#pragma once

#include "base/json.h"

typedef enum {
    CLAIM_LINE, /* text on one line */
    CLAIM_PROSE,
    CLAIM_ID,
    CLAIM_KIND,
    CLAIM_STATE,
    CLAIM_REPO,
    CLAIM_URL,
    CLAIM_NPM_PACKAGE,
    CLAIM_PYPI_PACKAGE,
    CLAIM_LIST,         /* of phrases */
    CLAIM_KEYWORD_LIST, /* of words, kept in lower case */
    CLAIM_FINGERPRINTS, /* a list of {type, pattern, ...} */
} ClaimType;

typedef struct {
    const char *name;
    ClaimType type;
    size_t max_characters; /* of the text, or of each item of a list */
} ClaimField;

/* The roster's claim columns, ended by {0}. Importers of other formats may add claims of their own
 * to an entry, such as "registry_name"; those are stored as they are. */
extern const ClaimField claim_fields[];

/* Every address, package and image that any version of a registry's server has named, as a list of
 * URLs and of purls without versions. */
#define CLAIM_TARGETS "targets"

const ClaimField *claim_field_find(const char *name);

/* The stored form of a value as it was given. A list may be an array, JSON text, or text split at
 * `|` or `,`. Blank gives JSON null. The error names the cause but not the field. The caller
 * unrefs. */
MUST_CHECK json_t *claim_normalise(const ClaimField *field, const json_t *given, GError **error);

/* Sets `claims[name]` to the stored form of `text`. FALSE, leaving it alone, when the text is NULL,
 * blank or invalid: for formats in which a bad optional member should not refuse the whole. */
gboolean claims_offer(json_t *claims, const char *name, const char *text);
