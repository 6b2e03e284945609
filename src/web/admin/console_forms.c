/* The forms of the console: signing in and out, and actions. */
#include "app/admin/access.h"
#include "app/admin/action.h"
#include "base/text.h"
#include "base/translatable.h"
#include "web/admin/frame.h"
#include "web/form.h"
#include "web/page_reply.h"

#include <string.h>

#define SIGN_IN_TITLE N_("Sign in to the console")

static json_t *sign_in_context(const char *back)
{
    return json_pack("{s:s, s:s}", "stylesheet", CONSOLE_STYLESHEET, "back", console_address(back));
}

static void keep_typed(json_t *context, const json_t *form)
{
    static const char *const typed[] = {"text", "notes", "reason"};
    json_t *texts = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(typed); i++)
        if (!text_is_empty(member_text(form, typed[i])))
            json_array_append(texts, member_get(form, typed[i]));
    member_set(context, "has_typed", json_boolean(json_array_size(texts) > 0));
    member_set(context, "typed", texts);
}

static Reply *refuse_sign_in(const Request *request, const json_t *form, const GError *cause,
                             GError **error)
{
    g_autoptr(json_t) context = sign_in_context(member_text(form, "back"));
    keep_typed(context, form);
    return form_refuse(request, "console-sign-in", SIGN_IN_TITLE, context, cause, error);
}

static Reply *answer_sign_in_page(Request *request, GError **error)
{
    g_autoptr(json_t) context = sign_in_context(request_query(request, "back"));
    return page_reply(request, "console-sign-in", SIGN_IN_TITLE, context, error);
}

static Reply *answer_sign_in(Request *request, GError **error)
{
    g_autoptr(json_t) form = form_read(request, error);
    if (!form)
        return NULL;
    Applicant applicant = {request->app, request->client};
    g_autoptr(GError) cause = NULL;
    Secret session;
    if (!access_sign_in(&applicant, member_text(form, "token"), &session, &cause))
        return reply_with_wait(refuse_sign_in(request, form, cause, error), &applicant);
    Reply *reply = reply_see_other(console_address(member_text(form, "back")));
    visit_set_cookie(request, reply, session.hex);
    return reply;
}

static Reply *answer_sign_out(Request *request, GError **error)
{
    g_auto(Visit) visit = {0};
    g_autoptr(json_t) form = form_read(request, error);
    if (!form || !visit_read(request, &visit, error))
        return NULL;
    Actor actor = access_actor(visit.token);
    if (visit.token && (!visit_check_form(&visit, form, error) ||
                        !access_sign_out(request->app, &actor, visit.session, error)))
        return NULL;
    Reply *reply = reply_see_other(SIGN_IN_PATH);
    visit_set_cookie(request, reply, NULL);
    return reply;
}

static Reply *refuse_action(const Request *request, const Visit *visit, const json_t *form,
                            const char *back, const GError *cause, GError **error)
{
    g_autoptr(json_t) context =
        json_pack("{s:s, s:s}", "console_template", "console-refused", "back", back);
    keep_typed(context, form);
    console_frame(request, visit, context);
    return form_refuse(request, "console", N_("Nothing was changed"), context, cause, error);
}

static Reply *answer_action(Request *request, GError **error)
{
    g_auto(Visit) visit = {0};
    g_autoptr(json_t) form = form_read(request, error);
    if (!form || !visit_read(request, &visit, error))
        return NULL;
    g_autoptr(GError) cause = NULL;
    if (!visit.token) {
        g_set_error(&cause, ASSAY_ERROR, ERROR_FORBIDDEN,
                    N_("your session has ended, so nothing was changed"));
        return refuse_sign_in(request, form, cause, error);
    }
    g_autofree char *back = g_strdup(console_address(member_text(form, "back")));
    json_object_del(form, "back");

    Actor actor = access_actor(visit.token);
    gint64 logged = 0;
    const Action *action = visit_check_form(&visit, form, &cause)
                               ? action_find(request_parameter(request, "action"), &cause)
                               : NULL;
    g_autoptr(json_t) result =
        action ? action_perform(request->app, &actor, action, form, &logged, &cause) : NULL;
    if (!result)
        return refuse_action(request, &visit, form, back, cause, error);
    g_autofree char *location =
        g_strdup_printf("%s%cdone=%" G_GINT64_FORMAT, back, strchr(back, '?') ? '&' : '?', logged);
    return reply_see_other(location);
}

const Route console_sign_in_page_route = {
    .method = "GET",
    .pattern = SIGN_IN_PATH,
    .summary = "The console's sign-in form",
    .answer = answer_sign_in_page,
    .is_page = TRUE,
    .is_private = TRUE,
};

const Route console_sign_in_route = {
    .method = "POST",
    .pattern = SIGN_IN_PATH,
    .summary = "Exchanges a person's token for a session",
    .answer = answer_sign_in,
    .is_costly = TRUE,
    CONSOLE_ROUTE,
};

const Route console_sign_out_route = {"POST", CONSOLE_PATH "/sign-out", "Ends the session",
                                      answer_sign_out, CONSOLE_ROUTE};

const Route console_action_route = {"POST", CONSOLE_PATH "/actions/{action}",
                                    "Performs the action of one of the console's forms",
                                    answer_action, CONSOLE_ROUTE};
