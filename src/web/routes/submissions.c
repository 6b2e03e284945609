#include "app/submissions/proof.h"
#include "app/submissions/submit.h"
#include "app/submissions/updates.h"
#include "base/text.h"
#include "base/translatable.h"
#include "view/entry_json.h"
#include "view/submissions/instructions.h"
#include "web/form.h"
#include "web/page_reply.h"

static Reply *answer_nonce(Request *request, GError **error)
{
    const char *domain = request_query(request, "domain");
    g_autoptr(json_t) body = domain || !request->body ? NULL : request_json(request, NULL);
    if (!domain && !(domain = member_text(body, "domain")))
        return fail_null(error, ERROR_INPUT,
                         "say which domain you will prove: ?domain=example.com");

    Applicant applicant = {request->app, request->client};
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) issued = proof_issue(&applicant, domain, &cause);
    if (!issued)
        return refuse_applicant(&applicant, cause, error);
    Reply *reply = reply_json(issued);
    reply_set_header(reply, "Cache-Control", "no-store");
    return reply;
}

static Reply *answer_submission(Request *request, GError **error)
{
    g_autoptr(json_t) body = request_json(request, error);
    if (!body)
        return NULL;
    Applicant applicant = {request->app, request->client};
    g_autoptr(GError) cause = NULL;
    SubmissionOutcome outcome = SUBMISSION_APPLIED;
    g_autoptr(Entry) entry = submission_take(&applicant, body, &outcome, &cause);
    if (!entry)
        return refuse_applicant(&applicant, cause, error);

    RuleContext context = app_rule_context(request->app);
    g_autoptr(json_t) document = entry_document(entry, &context);
    if (!update_tell_publisher(request->app, entry, document, error))
        return NULL;
    Reply *reply = reply_json(document);
    if (outcome == SUBMISSION_HELD)
        reply->status = 202;
    if (outcome == SUBMISSION_ADDED) {
        g_autofree char *id = g_uri_escape_string(entry->id, NULL, FALSE);
        g_autofree char *location = g_strconcat("/v1/entries/", id, NULL);
        reply->status = 201;
        reply_set_header(reply, "Location", location);
    }
    return reply;
}

static Reply *answer_page(Request *request, GError **error)
{
    g_autoptr(json_t) context = submission_instructions(request->app);
    const char *admit = member_text(context, "admit");
    member_set(context, "is_reviewed", json_boolean(text_equal(admit, "review")));
    member_set(context, "is_closed", json_boolean(text_equal(admit, "closed")));
    member_set_text(context, "server", settings_text(request->app->settings, "site.url"));
    member_set_text(context, "section", "/submit");
    return page_reply(request, "submit", N_("Submit an agent"), context, error);
}

const Route nonce_get_route = {
    .method = "GET",
    .pattern = NONCE_ROUTE,
    .summary = "A nonce and its secret token, to prove the domain given as ?domain=",
    .answer = answer_nonce,
    .is_slow = TRUE,
    .is_costly = TRUE,
    .is_uncached = TRUE,
};

const Route nonce_post_route = {
    .method = "POST",
    .pattern = NONCE_ROUTE,
    .summary = "A nonce and its secret token, to prove the domain in the query or the JSON body",
    .answer = answer_nonce,
    .is_slow = TRUE,
    .is_costly = TRUE,
};

const Route submission_route = {
    .method = "POST",
    .pattern = SUBMISSIONS_ROUTE,
    .summary = "Lists, updates, re-runs, withdraws or tells of a domain's entry, given proof of "
               "the domain",
    .answer = answer_submission,
    .waits_on_network = TRUE,
    .is_costly = TRUE,
};

const Route submit_page_route = {
    .method = "GET",
    .pattern = "/submit",
    .summary = "How publishers list an agent",
    .answer = answer_page,
    .is_page = TRUE,
    .is_exported = TRUE,
};
