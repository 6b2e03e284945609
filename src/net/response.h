/* What came of a request: the reply, or why there was none, and the trail either way. */
#pragma once

#include "base/json.h"

typedef enum {
    NET_OK, /* a whole reply, of any status */

    /* Ours. These say nothing about the peer. */
    NET_OFFLINE,     /* --offline forbids the look-up or the connection */
    NET_LOCAL_FAULT, /* no sockets, memory, route, resolver or certificate store */

    /* The peer's, or the URL's. */
    NET_BAD_URL,      /* not http or https, malformed, or holding credentials */
    NET_GUARDED,      /* the address guard refused every address */
    NET_NO_SUCH_HOST, /* DNS says that the name has no address */
    NET_DNS_FAILED,   /* DNS gave no answer */
    NET_CONNECT,      /* refused or unreachable */
    NET_TLS,          /* a bad certificate or handshake */
    NET_TIMEOUT,
    NET_TOO_LARGE,
    NET_CUT_OFF, /* closed early, not HTTP, or badly compressed */
    NET_TOO_MANY_REDIRECTS,
    NET_BAD_REDIRECT, /* to a URL that cannot be fetched, or off the host of a proof */
} NetFailure;

typedef struct {
    char *url;
    char address[46]; /* the one that was tried; empty when none was found or allowed */
    int status;       /* 0 without a reply */
    int milliseconds;
} NetHop;

typedef struct {
    NetFailure failure;
    json_t *reason; /* the failure as a message, with no secret and no fetched text; else NULL */
    const char *message; /* its English */
    int status;          /* of the last hop; set even if its body then failed; 0 without a reply */
    const char *url;     /* of the last hop */
    GPtrArray *headers;  /* of the last hop, each "name: value" with the name in lower case */
    GString *body;       /* decompressed; after a failure, as much as had come */
    GArray *hops;        /* of NetHop; at least one */
} NetResponse;

NetResponse *net_response_new(void);
NetResponse *net_response_ref(NetResponse *response);
void net_response_unref(NetResponse *response);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NetResponse, net_response_unref)

/* Takes the message; NULL goes with NET_OK. */
void net_response_set_failure(NetResponse *response, NetFailure failure, json_t *reason);

/* No failure, and a status from 200 to 299. */
gboolean net_response_is_success(const NetResponse *response);

/* Takes a line as it arrived. One that is not "Name: value" is dropped. */
void net_response_add_header(NetResponse *response, const char *line, size_t length);

/* The first value of a header, named in any case, or NULL. It is valid UTF-8. */
const char *net_response_header(const NetResponse *response, const char *name);

/* Every value of a header, joined by ", ", or NULL. The caller frees. */
char *net_response_header_list(const NetResponse *response, const char *name);

/* [{url, address, status, ms}]. The caller unrefs. */
json_t *net_response_trail(const NetResponse *response);

/* "timeout", "too_large" and so on. */
const char *net_failure_name(NetFailure failure);

/* Whether Assay or its machine failed, so that nothing was learnt about the peer. */
gboolean net_failure_is_ours(NetFailure failure);
