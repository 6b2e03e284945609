#include "web/admin/bearer.h"

#include "app/admin/access.h"
#include "app/admin/tokens.h"
#include "base/text.h"
#include "web/form.h"

#include <libmicrohttpd_on_demand.h>
#include <string.h>

#define BEARER_CHALLENGE "Bearer realm=\"assay\""

/* Borrowed; NULL under another scheme. */
static const char *credentials_of(const Request *request, const char *scheme)
{
    const char *header = request_header(request, "authorization");
    return header && g_ascii_strncasecmp(header, scheme, strlen(scheme)) == 0
               ? header + strlen(scheme)
               : NULL;
}

static json_t *authenticate(const Request *request, const char *text, const char *kind,
                            Reply **refusal, GError **error)
{
    Applicant applicant = {request->app, request->client};
    g_autoptr(GError) cause = NULL;
    json_t *token = access_by_bearer(&applicant, text, kind, &cause);
    if (token)
        return token;
    if (error_code(cause) != ERROR_FORBIDDEN) {
        *refusal = refuse_applicant(&applicant, cause, error);
        return NULL;
    }
    *refusal = reply_problem(MHD_HTTP_UNAUTHORIZED, cause->message);
    reply_set_header(*refusal, "WWW-Authenticate",
                     text ? BEARER_CHALLENGE ", error=\"invalid_token\"" : BEARER_CHALLENGE);
    return NULL;
}

json_t *bearer_authenticate(const Request *request, const char *kind, Reply **refusal,
                            GError **error)
{
    return authenticate(request, credentials_of(request, "Bearer "), kind, refusal, error);
}

Reply *bearer_answer(json_t *(*read)(Request *, GError **), Request *request, GError **error)
{
    Reply *refusal = NULL;
    g_autoptr(json_t) token = bearer_authenticate(request, TOKEN_FOR_SCRIPT, &refusal, error);
    g_autoptr(json_t) document = token ? read(request, error) : NULL;
    return document ? reply_json(document) : refusal;
}

/* Private routes ask for their own tokens, and the sign-in page needs its styles. */
gboolean route_needs_reader(const Route *route)
{
    static const char *const open[] = {"/healthz", "/readyz", "/static/{name}"};
    return !route ||
           (!route->is_private && text_position(route->pattern, open, G_N_ELEMENTS(open)) < 0);
}

static char *basic_password(const char *credentials)
{
    gsize length = 0;
    g_autofree guchar *decoded = g_base64_decode(credentials, &length);
    const guchar *colon = length > 0 ? memchr(decoded, ':', length) : NULL;
    return colon ? g_utf8_make_valid((const char *)colon + 1, decoded + length - colon - 1) : NULL;
}

Reply *refuse_unless_reader(Request *request)
{
    const char *basic = credentials_of(request, "Basic "),
               *accept = request_header(request, "accept");
    g_autofree char *text =
        basic ? basic_password(basic) : g_strdup(credentials_of(request, "Bearer "));
    Reply *refusal = NULL;
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) token = authenticate(request, text, TOKEN_FOR_READER, &refusal, &cause);
    if (cause) {
        app_notice(request->app, "%s", cause->message);
        return reply_problem(MHD_HTTP_SERVICE_UNAVAILABLE, "the token could not be checked");
    }
    if (refusal && refusal->status == MHD_HTTP_UNAUTHORIZED &&
        (basic || (accept && strstr(accept, "text/html"))))
        reply_set_header(refusal, "WWW-Authenticate", "Basic realm=\"assay\", charset=\"UTF-8\"");
    return refusal;
}
