#include "app/admin/disputes.h"

#include "app/admin/fields.h"
#include "app/find.h"
#include "base/translatable.h"
#include "view/admin/forms.h"
#include "web/admin/visit.h"
#include "web/form.h"
#include "web/page_reply.h"

#define FORM_TITLE N_("Dispute an entry")

/* An entry may go while its form is being filled in, and what was typed must not go with it. */
static json_t *form_context(const Request *request, json_t *sent, GError **error)
{
    const char *id = request_parameter(request, "id");
    g_autoptr(Entry) entry = find_public_entry(request->app, id, sent ? NULL : error);
    if (!entry && !sent)
        return NULL;
    return json_pack("{s:s, s:s, s:s, s:b, s:b, s:O?, s:o, s:{s:i, s:i, s:i}}", "stylesheet",
                     CONSOLE_STYLESHEET, "id", id, "name", entry ? entry_name(entry) : id,
                     "is_submission", entry && entry->is_submission, "is_open",
                     sent || settings_integer(request->app->settings, "disputes.open_limit") > 0,
                     "sent", sent, "topics", forms_topic_options(member_text(sent, "topic")),
                     "longest", "message", LONGEST_FIELD_TEXT, "url", LONGEST_DISPUTE_URL,
                     "contact", LONGEST_DISPUTE_CONTACT);
}

static Reply *answer_form(Request *request, GError **error)
{
    g_autoptr(json_t) context = form_context(request, NULL, error);
    return context ? page_reply(request, "dispute", FORM_TITLE, context, error) : NULL;
}

static Reply *answer_sent_form(Request *request, GError **error)
{
    g_autoptr(json_t) form = form_read(request, error);
    g_autoptr(json_t) context = form ? form_context(request, form, error) : NULL;
    if (!context)
        return NULL;
    Applicant applicant = {request->app, request->client};
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) opened =
        dispute_open(&applicant, member_text(context, "id"), form, TRUE, &cause);
    if (!opened)
        return reply_with_wait(form_refuse(request, "dispute", FORM_TITLE, context, cause, error),
                               &applicant);
    g_autofree char *location = g_strconcat("/disputes/", member_text(opened, "receipt"), NULL);
    return reply_see_other(location);
}

static Reply *answer_open(Request *request, GError **error)
{
    g_autoptr(json_t) body = request_json(request, error);
    if (!body)
        return NULL;
    Applicant applicant = {request->app, request->client};
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) opened =
        dispute_open(&applicant, request_parameter(request, "id"), body, FALSE, &cause);
    return opened ? reply_with_receipt(opened, "/v1/disputes")
                  : refuse_applicant(&applicant, cause, error);
}

static Reply *answer_receipt(Request *request, GError **error)
{
    g_autoptr(json_t) status =
        dispute_by_receipt(request->app, request_parameter(request, "receipt"), error);
    return status ? reply_for_secret_address(reply_json(status)) : NULL;
}

static Reply *answer_receipt_page(Request *request, GError **error)
{
    g_autoptr(json_t) status =
        dispute_by_receipt(request->app, request_parameter(request, "receipt"), error);
    if (!status)
        return NULL;
    forms_dress_item(status);
    member_set_text(status, "stylesheet", CONSOLE_STYLESHEET);
    return reply_for_secret_address(
        page_reply(request, "dispute-receipt", N_("Your dispute"), status, error));
}

const Route dispute_form_route = {
    .method = "GET",
    .pattern = "/agents/{id}/dispute",
    .summary = "The form for disputing what is said of an entry",
    .answer = answer_form,
    .is_page = TRUE,
};

const Route dispute_sent_form_route = {
    .method = "POST",
    .pattern = "/agents/{id}/dispute",
    .summary = "Opens the form's dispute, and leads to its receipt",
    .answer = answer_sent_form,
    .is_page = TRUE,
    .is_slow = TRUE,
    .is_costly = TRUE,
};

const Route dispute_receipt_page_route = {
    .method = "GET",
    .pattern = "/disputes/{receipt}",
    .summary = "A dispute's status and answer, for its sender",
    .answer = answer_receipt_page,
    .is_page = TRUE,
    .is_uncached = TRUE,
};

const Route dispute_open_route = {
    .method = "POST",
    .pattern = "/v1/entries/{id}/disputes",
    .summary = "Opens a dispute, which only operators read, and gives its secret receipt",
    .answer = answer_open,
    .is_slow = TRUE,
    .is_costly = TRUE,
};

const Route dispute_receipt_route = {
    .method = "GET",
    .pattern = "/v1/disputes/{receipt}",
    .summary = "A dispute's status and answer",
    .answer = answer_receipt,
    .is_uncached = TRUE,
};
