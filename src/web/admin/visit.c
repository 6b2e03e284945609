#include "web/admin/visit.h"

#include "app/admin/access.h"
#include "base/text.h"
#include "base/translatable.h"

#include <string.h>

static gboolean is_https(const char *url)
{
    return url && g_str_has_prefix(url, "https://");
}

static gboolean site_is_https(const Request *request)
{
    return is_https(settings_text(request->app->settings, "site.url"));
}

/* A browser lets no other subdomain, and no plain HTTP page, set a cookie with this prefix. */
static const char *cookie_name(const Request *request)
{
    return site_is_https(request) ? "__Host-assay_session" : "assay_session";
}

static char *read_cookie(const Request *request)
{
    g_autofree char *start = g_strconcat(cookie_name(request), "=", NULL);
    for (const char *at = request_header(request, "cookie"); at && *at; at += strcspn(at, ";")) {
        at += strspn(at, "; ");
        if (g_str_has_prefix(at, start))
            return g_strndup(at + strlen(start), strcspn(at, ";") - strlen(start));
    }
    return NULL;
}

void visit_set_cookie(const Request *request, Reply *reply, const char *session)
{
    gboolean is_secure = site_is_https(request) || is_https(request_header(request, "origin")) ||
                         text_equal(request_header(request, "x-forwarded-proto"), "https");
    member_set_printf(
        reply->headers, "Set-Cookie",
        "%s=%s; Path=%s; Max-Age=%" G_GINT64_FORMAT "; HttpOnly; SameSite=Strict%s",
        cookie_name(request), session ? session : "", site_is_https(request) ? "/" : CONSOLE_PATH,
        session ? access_session_seconds(request->app->settings) : 0, is_secure ? "; Secure" : "");
}

void visit_clear(Visit *visit)
{
    g_free(visit->session);
    json_decref(visit->token);
}

gboolean visit_read(const Request *request, Visit *visit, GError **error)
{
    visit->session = read_cookie(request);
    return access_by_session(request->app, visit->session, &visit->token, error);
}

gboolean visit_check_form(const Visit *visit, json_t *form, GError **error)
{
    gboolean matches = access_form_key_matches(visit->session, member_text(form, "csrf"));
    json_object_del(form, "csrf");
    return matches || fail(error, ERROR_FORBIDDEN,
                           N_("the form is not from this session; load its page again"));
}

const char *console_address(const char *wanted)
{
    if (!wanted || !g_str_has_prefix(wanted, CONSOLE_PATH "/") || strstr(wanted, "/.."))
        return CONSOLE_PATH;
    for (const char *at = wanted; *at; at++)
        if (!g_ascii_isalnum(*at) && !strchr("/%~.:@_-?=&+", *at))
            return CONSOLE_PATH;
    return wanted;
}
