/* The one answer, as `assay lookup`, /v1/lookup and the MCP server give it. */
#pragma once

#include "app/lookup/lookup.h"

typedef struct {
    const char *target;
    const char *kind;    /* preferred; may be NULL */
    gboolean with_entry; /* adds `entry`, `disowned` and `policy`, for a gate */
    Grounds *grounds;    /* is told what the answer rests on; may be NULL */
} Question;

/* {verdict, reasons, undecided, evidence, id, kind, matched_by, others, url, attestation_url,
 * review_attestation_url}. The caller unrefs. */
MUST_CHECK json_t *lookup_answer(App *app, const Policy *policy, const Question *question,
                                 GError **error);

/* The ruling_json() on an ENTRY, or on NULL for none. The caller unrefs. */
json_t *public_ruling(const Policy *policy, const json_t *entry, Instant now);
