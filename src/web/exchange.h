/* One request and its reply, between libmicrohttpd and the routes. */
#pragma once

#include "web/route.h"

#include <microhttpd.h>

enum {
    MAX_BODY_BYTES = 256 * 1024
};

typedef struct {
    struct MHD_Connection *connection;
    Request request;
    GByteArray *body;
    char *client;
    Reply *reply; /* NULL until there is one to send */
} Exchange;

/* `path` and `method` must last as long as the request, as libmicrohttpd's do. */
Exchange *exchange_new(struct MHD_Connection *connection, const char *method, const char *path);
void exchange_free(Exchange *exchange);

/* Whether the headers announce a body above the limit. */
gboolean exchange_announces_too_much(const Exchange *exchange);

/* Past the limit it keeps nothing more, and makes the reply a refusal. */
void exchange_add_body(Exchange *exchange, const char *bytes, size_t length);
void exchange_refuse_body(Exchange *exchange);

/* Asks the routes. */
void exchange_answer(Exchange *exchange, App *app);

enum MHD_Result exchange_send(Exchange *exchange);
