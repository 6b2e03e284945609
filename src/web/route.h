/* Routes, apart from any socket, so that the static export can ask them too. */
#pragma once

#include "app/answer_inputs.h"
#include "app/app.h"
#include "web/reply.h"

typedef struct {
    App *app;
    const char *method;
    const char *path;   /* as sent, still percent-encoded */
    json_t *query;      /* decoded texts by name; may be NULL */
    json_t *headers;    /* texts by lower-case name; may be NULL */
    GBytes *body;       /* may be NULL */
    const char *client; /* its address; NULL when the program asks itself */
    json_t *parameters; /* set by the router: the decoded {names} of the pattern */
    AnswerInputs
        *inputs; /* for the route to state, so that its reply is kept longer; may be NULL */
    gboolean is_for_export;
} Request;

typedef struct {
    const char *method;  /* "GET", which also answers HEAD, or "POST"... */
    const char *pattern; /* "/data/agents/{id}.json"; the one with most fixed text wins */
    const char *summary;
    /* An error becomes a problem document, or an error page, with the status of its code. */
    Reply *(*answer)(Request *request, GError **error);
    gboolean is_page;
    gboolean is_slow; /* it writes, fetches or reads much, so it runs off the server's threads */
    gboolean waits_on_network; /* likewise, apart, so that stalled hosts starve no other route */
    gboolean is_costly;        /* it counts against server.rate_limit */
    gboolean is_exported;      /* a static export holds it; with {id}, for each public entry */
    gboolean is_uncached;      /* it has an effect, or must be asked anew even within a second */
    gboolean is_private;       /* for operators: never cached, and closed to other origins */
    gboolean needs_no_store;   /* it is quick, and is answered while the database is away */
    gboolean is_brief;         /* it only reads one entry, so on SQLite no worker is woken for it */
    gboolean rests_on_others;  /* its reply about one entry can change when another entry does */
} Route;

extern const Route *const routes[];

/* The route for a request, or NULL. */
const Route *route_find(const char *method, const char *path);

/* Whether any origin may read its replies, and caches may keep them. `route` may be NULL. */
gboolean route_is_public_read(const Route *route);

/* Always gives a reply, which the caller frees. */
Reply *route_answer(Request *request);

/* Borrowed; NULL when missing or empty. */
const char *request_parameter(const Request *request, const char *name);
const char *request_query(const Request *request, const char *name);
const char *request_header(const Request *request, const char *name);

/* The `limit` of a list. More than `maximum` gives `maximum`. */
MUST_CHECK gboolean request_limit(const Request *request, int fallback, int maximum, int *limit,
                                  GError **error);

/* The body, which must be a JSON object. The caller unrefs. */
MUST_CHECK json_t *request_json(const Request *request, GError **error);
