/* One request and its reply, between libmicrohttpd and the routes. */
#pragma once

#include "web/serving/connections.h"
#include "web/serving/reply_cache.h"

enum {
    MAX_BODY_BYTES = 256 * 1024
};

/* Its texts are borrowed from libmicrohttpd, and NULL when missing. */
typedef struct {
    struct MHD_Connection *http;
    Connection *connection;
    const char *method; /* NULL until the headers have come */
    const char *path;
    const char *if_none_match;
    Locale locale;
    gboolean accepts_gzip;
    GByteArray *body; /* may be NULL */

    const Route *route; /* NULL until it is sought, and when none matches */
    Address client;
    CacheKey key;
    gboolean has_looked;     /* in the cache */
    Moment asked;            /* its generation is 0 when the cache takes no part */
    PreparedReply *prepared; /* NULL until there is a reply to send */
    gboolean is_dispatched;
    char target[]; /* the path and the query, as sent */
} Exchange;

Exchange *exchange_new(struct MHD_Connection *http, Connection *connection, const char *target);
void exchange_free(Exchange *exchange);

/* These two refuse a body that is too large, and keep nothing more of it. */
void exchange_read_headers(Exchange *exchange, const char *method, const char *path);
void exchange_add_body(Exchange *exchange, const char *bytes, size_t length);

gboolean exchange_is_read(const Exchange *exchange); /* GET or HEAD */
Address exchange_find_client(const Exchange *exchange, const GArray *proxies);

/* Such as route_answer(). */
typedef Reply *(*Answerer)(Request *request);

/* Asks the routes. `inputs` may be NULL. The caller frees. */
Reply *exchange_ask(const Exchange *exchange, Answerer answer, App *app, AnswerInputs *inputs);

/* Makes the reply a problem document, with Retry-After unless `wait_seconds` is 0. */
void exchange_refuse(Exchange *exchange, unsigned status, const char *detail, gint64 wait_seconds);

enum MHD_Result exchange_send(Exchange *exchange);
