/* The forms of the console: signing in and out, and actions. */
#include "app/admin/access.h"
#include "app/admin/action.h"
#include "app/lookup/registry_policy.h"
#include "base/text.h"
#include "base/translatable.h"
#include "view/difference.h"
#include "web/admin/frame.h"
#include "web/form.h"
#include "web/page_reply.h"

#include <string.h>

#define SIGN_IN_TITLE N_("Sign in to the console")

static json_t *sign_in_context(const char *back)
{
    return json_pack("{s:s, s:s}", "stylesheet", CONSOLE_STYLESHEET, "back", console_address(back));
}

static const struct {
    const char *name, *label;
    int rows;
} typed_fields[] = {
    {"text", N_("Text"), 14}, {"notes", N_("Notes"), 4}, {"reason", N_("Reason"), 4}};

static gboolean is_typed(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(typed_fields); i++)
        if (text_equal(name, typed_fields[i].name))
            return TRUE;
    return FALSE;
}

static void keep_typed(json_t *context, const json_t *form)
{
    json_t *texts = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(typed_fields); i++)
        if (member_text(form, typed_fields[i].name))
            json_array_append_new(
                texts, json_pack("{s:s, s:s, s:i, s:s}", "name", typed_fields[i].name, "label",
                                 typed_fields[i].label, "rows", typed_fields[i].rows, "value",
                                 member_text(form, typed_fields[i].name)));
    member_set(context, "has_typed", json_boolean(json_array_size(texts) > 0));
    member_set(context, "typed", texts);
}

/* [{name, value}] for the rest of a form, so that it can be sent again. */
static json_t *hidden_fields(json_t *form)
{
    json_t *fields = json_array(), *given;
    const char *name;
    json_object_foreach(form, name, given) {
        g_autoptr(json_t) values =
            json_is_array(given) ? json_incref(given) : json_pack("[O]", given);
        for (size_t i = 0; !is_typed(name) && i < json_array_size(values); i++)
            json_array_append_new(
                fields, json_pack("{s:s, s:O}", "name", name, "value", json_array_get(values, i)));
    }
    return fields;
}

/* Another operator has set a policy meanwhile. The page shows how this one differs from that, and
 * the form will then replace it. */
static void show_rival_policy(App *app, json_t *form, json_t *context)
{
    const char *seen = member_text(form, "replaces_sha256");
    g_autoptr(json_t) policy = seen ? registry_policy_document(app, NULL) : NULL;
    if (!policy || text_equal(seen, member_text(policy, "sha256")))
        return;
    g_autoptr(GArray) spans = word_diff(member_text(policy, "text"), member_text(form, "text"));
    member_set(context, "rival", difference_context(spans));
    member_set_text(form, "replaces_sha256", member_text(policy, "sha256"));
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

/* `action` is NULL when the form is not known to be the console's own, and so is not offered again.
 */
static Reply *refuse_action(const Request *request, const Visit *visit, const Action *action,
                            json_t *form, const char *back, const GError *cause, GError **error)
{
    g_autoptr(json_t) context =
        json_pack("{s:s, s:s}", "console_template", "console-refused", "back", back);
    keep_typed(context, form);
    if (action) {
        show_rival_policy(request->app, form, context);
        member_set(context, "again",
                   json_pack("{s:s, s:s, s:o}", "action", action->name, "summary", action->summary,
                             "fields", hidden_fields(form)));
    }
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
    if (!result && !(action && action_was_just_done(request->app, &actor, action, form, &logged)))
        return refuse_action(request, &visit, action, form, back, cause, error);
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
