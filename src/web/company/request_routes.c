#include "app/admin/fields.h"
#include "app/company/requests.h"
#include "base/text.h"
#include "web/admin/visit.h"
#include "web/form.h"
#include "web/page_reply.h"

#define FORM_TITLE N_("Ask to use something")

static json_t *form_context(const Request *request, json_t *sent)
{
    return json_pack("{s:s, s:b, s:O, s:{s:i, s:i, s:i}}", "stylesheet", CONSOLE_STYLESHEET,
                     "is_open", settings_integer(request->app->settings, "requests.open_limit") > 0,
                     "sent", sent, "longest", "target", LONGEST_REQUEST_TARGET, "reason",
                     LONGEST_FIELD_TEXT, "requester", LONGEST_REQUESTER);
}

static Reply *answer_form(Request *request, GError **error)
{
    g_autoptr(json_t) sent =
        json_pack("{s:o}", "target", json_text(request_query(request, "target")));
    g_autoptr(json_t) context = form_context(request, sent);
    return page_reply(request, "request", FORM_TITLE, context, error);
}

static Reply *answer_sent_form(Request *request, GError **error)
{
    g_autoptr(json_t) form = form_read(request, error);
    if (!form)
        return NULL;
    Applicant applicant = {request->app, request->client};
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) opened = request_open(&applicant, form, &cause);
    g_autoptr(json_t) context = form_context(request, form);
    if (!opened)
        return reply_with_wait(form_refuse(request, "request", FORM_TITLE, context, cause, error),
                               &applicant);
    g_autofree char *location = g_strconcat("/requests/", member_text(opened, "receipt"), NULL);
    return reply_see_other(location);
}

static Reply *answer_open(Request *request, GError **error)
{
    g_autoptr(json_t) body = request_json(request, error);
    if (!body)
        return NULL;
    Applicant applicant = {request->app, request->client};
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) opened = request_open(&applicant, body, &cause);
    return opened ? reply_with_receipt(opened, "/v1/requests")
                  : refuse_applicant(&applicant, cause, error);
}

static Reply *answer_receipt(Request *request, GError **error)
{
    g_autoptr(json_t) status =
        request_by_receipt(request->app, request_parameter(request, "receipt"), error);
    return status ? reply_for_secret_address(reply_json(status)) : NULL;
}

static Reply *answer_receipt_page(Request *request, GError **error)
{
    g_autoptr(json_t) status =
        request_by_receipt(request->app, request_parameter(request, "receipt"), error);
    if (!status)
        return NULL;
    member_set(status, "is_allowed",
               json_boolean(text_equal(member_text(status, "status"), REQUEST_ALLOWED)));
    member_set_text(status, "stylesheet", CONSOLE_STYLESHEET);
    return reply_for_secret_address(
        page_reply(request, "request-receipt", N_("Your request"), status, error));
}

const Route request_form_route = {
    .method = "GET",
    .pattern = "/request",
    .summary = "The form for asking the operators to allow something",
    .answer = answer_form,
    .is_page = TRUE,
};

const Route request_sent_form_route = {
    .method = "POST",
    .pattern = "/request",
    .summary = "Opens the form's request, and leads to its receipt",
    .answer = answer_sent_form,
    .is_page = TRUE,
    .is_slow = TRUE,
    .is_costly = TRUE,
};

const Route request_receipt_page_route = {
    .method = "GET",
    .pattern = "/requests/{receipt}",
    .summary = "A request's status and answer, for its sender",
    .answer = answer_receipt_page,
    .is_page = TRUE,
    .is_uncached = TRUE,
};

const Route request_open_route = {
    .method = "POST",
    .pattern = "/v1/requests",
    .summary = "Asks the operators to allow something, and gives a secret receipt",
    .answer = answer_open,
    .is_slow = TRUE,
    .is_costly = TRUE,
};

const Route request_receipt_route = {
    .method = "GET",
    .pattern = "/v1/requests/{receipt}",
    .summary = "A request's status and answer",
    .answer = answer_receipt,
    .is_uncached = TRUE,
};
