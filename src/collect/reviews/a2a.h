/* Talking to an A2A agent by JSON-RPC, in version 1.0 or 0.3. */
#pragma once

#include "collect/reviews/endpoint.h"

typedef struct {
    char *url;
    gboolean is_v1;
    char *tenant;               /* or NULL */
    char *context_id, *task_id; /* of the conversation under way */
} A2aAgent;

void a2a_agent_clear(A2aAgent *agent);

/* Reads the card at the endpoint's URL, if that ends in .json, or else at the well-known path
 * below it. The operator vouched for one site only, so a card that points to another is refused. */
MUST_CHECK gboolean a2a_find(Endpoint *endpoint, A2aAgent *agent, GError **error);

/* Sends the turn's `prompt`, and sets its `reply` and perhaps `refused`. */
MUST_CHECK gboolean a2a_say(Endpoint *endpoint, A2aAgent *agent, gboolean is_first, json_t *turn,
                            GError **error);

/* The second half of that: reads the JSON-RPC answer, which is NULL if it was not JSON. */
MUST_CHECK gboolean a2a_take_answer(A2aAgent *agent, const json_t *answer, json_t *turn,
                                    GError **error);
