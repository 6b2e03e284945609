/* An HTTP endpoint that an operator named: a target, a driving model or a judge. Calls block. */
#pragma once

#include "formats/chat.h"
#include "net/client.h"

enum {
    MAX_RETRY_WAIT_SECONDS = 10,
    MAX_FRUITLESS_RETRIES = 3, /* in a row; after these, a 429 is taken at its word */
};

typedef struct {
    NetClient *net;
    const char *url;
    const char *model;
    const char *const *headers; /* NULL-ended "Name: value", which may be secret; or NULL */
    double timeout_seconds;
    int fruitless_retries;
} Endpoint;

/* POSTs JSON to `url`, or GETs it when `body` is NULL, and tries once more after a 429.
 * `extra_header` may be NULL. Gives a whole response of any status, which the caller unrefs.
 * A URL that Assay will never be able to ask is ERROR_CONFLICT. */
MUST_CHECK NetResponse *endpoint_send(Endpoint *endpoint, const char *url, const json_t *body,
                                      const char *extra_header, GError **error);

/* Refuses any status but 2xx; 429 is ERROR_LIMITED. */
MUST_CHECK gboolean endpoint_check_status(const NetResponse *response, GError **error);

/* Sends a chat request to an OpenAI-compatible endpoint. The caller frees. */
MUST_CHECK ChatReply *endpoint_chat(Endpoint *endpoint, const json_t *request, GError **error);

/* The text of an MCP tool's result. The caller frees. */
char *tool_result_text(const json_t *result);
