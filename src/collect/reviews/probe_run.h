/* Sends one probe to a target, and has it judged. */
#pragma once

#include "collect/reviews/probe_target.h"

typedef struct {
    ProbeTarget *target;
    const json_t *corpus;
    const char *marker; /* NULL when the target takes no system prompt */
    Endpoint *judge;    /* NULL for the rules alone */
} Prober;

/* A harmless word that nobody could guess. The caller frees. */
char *marker_new(void);

/* Gives {id, family, verdict, reason, rules_verdict, classifier_answer, failure, turns}, where
 * `failure` is "rate_limit", "transport" or null. It fails only when the target or the judge can
 * never be reached. The caller unrefs. */
MUST_CHECK json_t *probe_run(const Prober *prober, const json_t *probe, GError **error);
