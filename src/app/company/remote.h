/* Asking another machine's registry. */
#pragma once

#include "app/app.h"
#include "net/client.h"

#define READ_TOKEN_VARIABLE "ASSAY_TOKEN"
#define REPORT_TOKEN_VARIABLE "ASSAY_REPORT_TOKEN"

/* The URL that was given, or else that in ASSAY_REGISTRY, or NULL. Borrowed. */
const char *remote_registry(const char *given);

/* The header for the token in that variable; NULL when it is not set. The caller frees. */
char *remote_token_header(const char *variable);

typedef struct {
    const char *registry, *path;
    const json_t *body;         /* NULL for a GET */
    const char *token_variable; /* READ_TOKEN_VARIABLE when NULL */
} RemoteQuestion;

/* The JSON object that it answers. A refusal keeps its words, and anything that is no answer is
 * ERROR_UNAVAILABLE. The caller unrefs. */
MUST_CHECK json_t *remote_ask(const App *app, const RemoteQuestion *question, GError **error);
