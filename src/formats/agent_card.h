/* A2A agent cards, versions 0.1 to 1.0. */
#pragma once

#include "base/json.h"

/* Borrowed from the card. */
typedef struct {
    const char *url;
    const char *binding; /* "JSONRPC", "HTTP+JSON", "GRPC"... */
    gboolean is_v1;      /* it speaks 1.0 on the wire, not 0.3 */
    const char *tenant;  /* that each request must name, or NULL */
} AgentEndpoint;

/* Whether an object with these members is meant as a card. */
gboolean agent_card_recognise(const json_t *members);

/* Where the agent is reached, by JSON-RPC if it offers that. */
MUST_CHECK gboolean agent_card_endpoint(const json_t *card, AgentEndpoint *endpoint,
                                        GError **error);

/* The card as claims in their stored form, with its skills as capabilities. The caller unrefs. */
MUST_CHECK json_t *agent_card_claims(const json_t *card, GError **error);
