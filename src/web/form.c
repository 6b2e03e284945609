#include "web/form.h"

#include "base/message.h"
#include "base/text.h"
#include "base/translatable.h"
#include "web/page_reply.h"

#include <libmicrohttpd_on_demand.h>
#include <string.h>

/* Browsers send Sec-Fetch-Site only to https and loopback, and Origin with every form. A client
 * that sends neither is no browser, so it carries nobody's cookies unawares. */
static gboolean is_from_this_site(const Request *request)
{
    const char *site = request_header(request, "sec-fetch-site");
    const char *origin = request_header(request, "origin");
    if (site)
        return text_equal(site, "same-origin") || text_equal(site, "none");
    if (!origin || text_equal(origin, settings_text(request->app->settings, "site.url")))
        return TRUE;
    const char *scheme_end = strstr(origin, "://");
    return scheme_end && text_equal(scheme_end + strlen("://"), request_header(request, "host"));
}

static void add_value(json_t *form, const char *name, const char *value)
{
    json_t *earlier = member_get(form, name);
    if (json_is_array(earlier))
        json_array_append_new(earlier, json_text(value));
    else
        member_set(form, name,
                   earlier ? json_pack("[O, o]", earlier, json_text(value)) : json_text(value));
}

json_t *form_read(const Request *request, GError **error)
{
    if (!is_from_this_site(request))
        return fail_null(error, ERROR_FORBIDDEN, N_("the form was sent from another site"));
    gsize length = 0;
    const char *text = request->body ? g_bytes_get_data(request->body, &length) : "";
    GUriParamsIter pairs;
    g_uri_params_iter_init(&pairs, text, (gssize)length, "&", G_URI_PARAMS_WWW_FORM);
    g_autoptr(json_t) form = json_object();
    g_autoptr(GError) fault = NULL;
    for (;;) {
        g_autofree char *name = NULL, *value = NULL;
        if (!g_uri_params_iter_next(&pairs, &name, &value, &fault))
            break;
        add_value(form, name, value);
    }
    return fault ? fail_null(error, ERROR_INPUT, "the body is not a URL-encoded form in UTF-8")
                 : g_steal_pointer(&form);
}

Reply *reply_see_other(const char *location)
{
    Reply *reply = reply_redirect(location);
    reply->status = MHD_HTTP_SEE_OTHER;
    return reply;
}

Reply *form_refuse(const Request *request, const char *template_name, const char *title,
                   json_t *context, const GError *cause, GError **error)
{
    /* The router logs such a cause, and keeps it from the page. */
    if (error_code(cause) == ERROR_UNAVAILABLE) {
        g_propagate_error(error, g_error_copy(cause));
        return NULL;
    }

    member_set_message(context, "problem", error_message(cause));
    Reply *reply = page_reply(request, template_name, title, context, error);
    if (reply)
        reply->status = status_for_error(error_code(cause));
    return reply;
}

Reply *reply_with_wait(Reply *reply, const Applicant *applicant)
{
    if (reply && reply->status == MHD_HTTP_TOO_MANY_REQUESTS)
        member_set_printf(reply->headers, "Retry-After", "%" G_GINT64_FORMAT,
                          applicant->wait_seconds);
    return reply;
}

Reply *refuse_applicant(const Applicant *applicant, const GError *cause, GError **error)
{
    if (error_code(cause) == ERROR_LIMITED)
        return reply_with_wait(reply_problem(MHD_HTTP_TOO_MANY_REQUESTS, cause->message),
                               applicant);
    g_propagate_error(error, g_error_copy(cause));
    return NULL;
}

Reply *reply_for_secret_address(Reply *reply)
{
    if (reply) {
        reply_set_header(reply, "Cache-Control", "no-store");
        reply_set_header(reply, "X-Robots-Tag", "noindex");
    }
    return reply;
}

Reply *reply_with_receipt(json_t *opened, const char *folder)
{
    Reply *reply = reply_json(opened);
    reply->status = MHD_HTTP_CREATED;
    member_set_printf(reply->headers, "Location", "%s/%s", folder, member_text(opened, "receipt"));
    return reply;
}
