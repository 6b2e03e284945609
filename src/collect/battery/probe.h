/* One run of the battery: a few fetches in turn, so that they share a connection. */
#pragma once

#include "sandbox/sandbox.h"

typedef struct Probe Probe;

typedef struct {
    json_t *run;          /* the body of a TOPIC_BATTERY row */
    NetFailure own_fault; /* what aborted it, if the fault was ours; else NET_OK */
    gint64 retry_seconds; /* what a 429 that aborted it asked for; else 0 */
} ProbeResult;

/* Called once, and never before probe_start has returned. The probe is gone, and the result is
 * borrowed. */
typedef void (*ProbeDoneFunc)(const ProbeResult *result, gpointer data);

/* `claims` must have a homepage, and must not change meanwhile. */
Probe *probe_start(NetClient *net, Sandbox *sandbox, json_t *claims, ProbeDoneFunc on_done,
                   gpointer data);

/* Ends a probe that is not yet done, without calling back. */
void probe_cancel(Probe *probe);
