/* The one answer, as `assay lookup`, /v1/lookup and the MCP server give it. */
#pragma once

#include "app/lookup/lookup.h"
#include "formats/project/launch.h"

typedef struct {
    const char *target;
    const char *kind;     /* preferred; may be NULL */
    gboolean with_entry;  /* adds `entry`, `disowned`, `policy` and `decisions`, for a gate */
    AnswerInputs *inputs; /* is told what the answer rests on; may be NULL */
} Question;

/* {verdict, reasons, undecided, evidence, id, kind, matched_by, others, url, attestation_url,
 * review_attestation_url, version, release, next}. The target may also be a launch command. The
 * caller unrefs. */
MUST_CHECK json_t *lookup_answer(App *app, const Policy *policy, const Question *question,
                                 GError **error);

/* The answer for what a launch is there to run, unless something else that it runs or names is
 * denied. The question's target is the server's own address, or NULL. The caller unrefs. */
MUST_CHECK json_t *launch_answer(App *app, const Policy *policy, const Launch *launch,
                                 const Question *question, GError **error);

/* The ruling_json() on an ENTRY, or on NULL for none. The caller unrefs. */
json_t *public_ruling(const Policy *policy, const json_t *entry, Instant now);
