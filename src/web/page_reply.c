#include "web/page_reply.h"

#include "base/text.h"
#include "view/page.h"
#include "web/language.h"

/* This page's address, lacking only the tag of a language. */
static char *address_for_language(const Request *request)
{
    GString *address = g_string_new(request->path);
    g_string_append_c(address, '?');
    const char *name;
    json_t *value;
    json_object_foreach(request->query, name, value) {
        if (text_equal(name, LANGUAGE_QUERY) || !json_is_string(value))
            continue;
        g_string_append_uri_escaped(address, name, NULL, FALSE);
        g_string_append_c(address, '=');
        g_string_append_uri_escaped(address, json_string_value(value), NULL, FALSE);
        g_string_append_c(address, '&');
    }
    return g_string_free(g_string_append(address, LANGUAGE_QUERY "="), FALSE);
}

Reply *page_reply(const Request *request, const char *template_name, const char *title,
                  json_t *context, GError **error)
{
    const char *chosen = request_query(request, LANGUAGE_QUERY);
    Locale locale = language_choose(chosen, request_header(request, "cookie"),
                                    request_header(request, "accept-language"));
    /* The answer to a form has no address that a link could ask for again. */
    g_autofree char *address = text_equal(request->method, "POST")
                                   ? g_strdup("/?" LANGUAGE_QUERY "=")
                                   : address_for_language(request);
    GBytes *html = page_render(
        request->app, &(PageSetting){template_name, title, locale, address, request->is_for_export},
        context, error);
    if (!html)
        return NULL;

    Reply *reply = reply_bytes("text/html; charset=utf-8", html);
    if (request->is_for_export)
        reply->source = json_pack("{s:s, s:o, s:O}", "template", template_name, "title",
                                  json_text(title), "context", context);
    reply_set_header(reply, "Content-Language", locale_tag(locale));
    reply_set_header(reply, "Vary", "Accept-Language, Cookie");
    if (text_equal(chosen, locale_tag(locale)))
        member_set_printf(reply->headers, "Set-Cookie",
                          LANGUAGE_COOKIE "=%s; Path=/; Max-Age=31536000; SameSite=Lax; HttpOnly",
                          chosen);
    return reply;
}
