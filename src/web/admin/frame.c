#include "web/admin/frame.h"

#include "app/admin/access.h"
#include "base/text.h"
#include "base/translatable.h"
#include "view/admin/log_lines.h"
#include "view/admin/queues.h"
#include "web/form.h"
#include "web/page_reply.h"

/* This page's address at `cursor`, with the parts of its query that choose what it shows. */
static char *address_at(const Request *request, const char *cursor)
{
    static const char *const kept[] = {"q", "state", "kind", "operator", "target", "show", "limit"};
    GString *address = g_string_new(request->path);
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        url_add_parameter(address, kept[i], request_query(request, kept[i]));
    url_add_parameter(address, "cursor", cursor);
    return g_string_free(address, FALSE);
}

static void add_tab(json_t *tabs, const Request *request, const char *label, const char *path)
{
    gboolean is_current = text_equal(path, CONSOLE_PATH) ? text_equal(request->path, path)
                                                         : g_str_has_prefix(request->path, path);
    json_array_append_new(
        tabs, json_pack("{s:s, s:s, s:b}", "label", label, "path", path, "is_current", is_current));
}

void console_frame(const Request *request, const Visit *visit, json_t *context)
{
    json_t *tabs = json_array(), *queue_tabs = json_array();
    add_tab(tabs, request, N_("Overview"), CONSOLE_PATH);
    add_tab(tabs, request, N_("Entries"), CONSOLE_PATH "/entries");
    add_tab(tabs, request, N_("Allowed and blocked"), CONSOLE_PATH "/decisions");
    add_tab(tabs, request, N_("In use"), CONSOLE_PATH "/uses");
    add_tab(tabs, request, N_("Sources and jobs"), CONSOLE_PATH "/sources");
    add_tab(tabs, request, N_("Policy"), CONSOLE_PATH "/policy");
    add_tab(tabs, request, N_("Signing"), CONSOLE_PATH "/signing");
    add_tab(tabs, request, N_("Action log"), CONSOLE_PATH "/log");
    for (const Queue *queue = queues; queue->name; queue++) {
        g_autofree char *path = g_strconcat(CONSOLE_PATH "/queues/", queue->name, NULL);
        add_tab(queue_tabs, request, queue->title, path);
    }
    const char *cursor = request_query(request, "cursor"),
               *next = member_text(context, "next_cursor");
    g_autofree char *here = address_at(request, cursor);
    g_autofree char *first_url = cursor ? address_at(request, NULL) : NULL;
    g_autofree char *next_url = next ? address_at(request, next) : NULL;
    member_set_text(context, "stylesheet", CONSOLE_STYLESHEET);
    member_set(context, "console",
               json_pack("{s:s, s:s, s:o, s:o, s:o, s:b, s:o, s:o}", "operator",
                         member_text(visit->token, "operator"), "csrf",
                         access_form_key(visit->session).hex, "here", json_text(here), "first_url",
                         json_text(first_url), "next_url", json_text(next_url), "is_paged",
                         cursor || next, "tabs", tabs, "queue_tabs", queue_tabs));
}

/* The address names a line of the log, so a link cannot put words of its own on the page. */
static gboolean add_done(const Request *request, const Visit *visit, json_t *context,
                         GError **error)
{
    gint64 number;
    const char *done = request_query(request, "done");
    if (!done || !g_ascii_string_to_signed(done, 10, 1, G_MAXINT32, &number, NULL))
        return TRUE;
    g_autoptr(json_t) lines = log_store_page(
        request->app->store, member_text(visit->token, "operator"), number + 1, 1, error);
    if (!lines || !log_lines_explain(request->app, lines, error))
        return FALSE;
    if (member_integer(json_array_get(lines, 0), "number", 0) == number)
        member_set(context, "done", json_incref(json_array_get(lines, 0)));
    return TRUE;
}

static Reply *send_to_sign_in(const Request *request)
{
    g_autofree char *here = address_at(request, request_query(request, "cursor"));
    g_autofree char *escaped = g_uri_escape_string(here, "/", FALSE);
    g_autofree char *location = g_strconcat(SIGN_IN_PATH "?back=", escaped, NULL);
    return reply_see_other(location);
}

Reply *console_show(Request *request, const ConsolePage *page, GError **error)
{
    g_auto(Visit) visit = {0};
    if (!visit_read(request, &visit, error))
        return NULL;
    if (!visit.token)
        return send_to_sign_in(request);
    g_autoptr(json_t) context = page->build(request, error);
    if (!context || !add_done(request, &visit, context, error))
        return NULL;
    console_frame(request, &visit, context);
    member_set_text(context, "console_template", page->template_name);
    const char *title = member_text(context, "title");
    return page_reply(request, "console", title ? title : page->title, context, error);
}
