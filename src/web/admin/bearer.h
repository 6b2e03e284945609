/* Requests that carry a token. Cookies count for nothing here, so no other site can have a browser
 * send one that acts. */
#pragma once

#include "web/route.h"

#define SCRIPT_ROUTE .is_slow = TRUE, .is_private = TRUE

/* The bearer token, which must be of that kind. NULL comes with `*refusal` or an error. The caller
 * unrefs. */
MUST_CHECK json_t *bearer_authenticate(const Request *request, const char *kind, Reply **refusal,
                                       GError **error);

/* What `read` gives, for a script's token. */
MUST_CHECK Reply *bearer_answer(json_t *(*read)(Request *, GError **), Request *request,
                                GError **error);

/* Whether server.require_token covers a route, which may be NULL. */
gboolean route_needs_reader(const Route *route);

/* The refusal of a request without a token that may read, or NULL. A browser may give the token as
 * the password of Basic authentication. */
Reply *refuse_unless_reader(Request *request);
