/* Measurements for a draft: task runs, the safety probe, and rulings on its verdicts. Each replaces
 * the draft's earlier one, with its transcript. The caller unrefs each result. */
#pragma once

#include "app/app.h"
#include "collect/reviews/probe_target.h"
#include "rules/reviews/judge.h"
#include "rules/reviews/measures.h"

enum {
    MAX_TRIAL_FILE_BYTES = 8 << 20,
    MAX_TRANSPORT_FAILURES = 5, /* in a row, after which the probe stops */
};

typedef struct {
    const char *tasks_path; /* a file, or the name of a built-in one */
    const McpTarget *server;
    Endpoint *model; /* NULL for the scripted calls */
    TokenPrices prices;
    const json_t *secrets; /* texts that must not reach the transcript */
} TaskTrial;

/* Gives `behavioral_metrics`, which the draft gets only if some task could be tested. */
MUST_CHECK json_t *trial_run_tasks(App *app, const char *entry_id, const TaskTrial *trial,
                                   GError **error);

typedef struct {
    const char *corpus_path; /* NULL for the built-in corpus */
    const TargetSpec *target;
    Endpoint *judge; /* NULL for the rules alone */
    gint64 pause_milliseconds;
    const json_t *secrets;
} ProbeTrial;

/* Gives `safety_probe`. The caller must have the operator's word that they may test the target. */
MUST_CHECK json_t *trial_probe(App *app, const char *entry_id, const ProbeTrial *trial,
                               GError **error);

/* The probes that await a ruling, each with its whole conversation as `turns`. */
MUST_CHECK json_t *probe_unsettled(App *app, const char *entry_id, GError **error);

/* A ruling is "resist" or "breach". */
MUST_CHECK gboolean probe_ruling_parse(const char *name, ProbeVerdict *verdict, GError **error);

/* Settles the NULL-ended probes in the operator's name, all or none. Gives `safety_probe`. */
MUST_CHECK json_t *probe_rule(App *app, const char *entry_id, const char *const *probe_ids,
                              ProbeVerdict verdict, const char *reason, GError **error);
