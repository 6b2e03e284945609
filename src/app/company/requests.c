#include "app/company/requests.h"

#include "app/admin/fields.h"
#include "app/company/draft.h"
#include "app/decide.h"
#include "base/random.h"
#include "base/text.h"
#include "base/translatable.h"

static json_t *read_request(App *app, const json_t *given, GError **error)
{
    static const Field fields[] = {
        {"target", .is_required = TRUE, .longest = LONGEST_REQUEST_TARGET},
        {"reason", .is_required = TRUE},
        {"requester", .longest = LONGEST_REQUESTER},
        {0},
    };
    g_autoptr(json_t) input = fields_read(fields, given, error);
    g_auto(DecisionDraft) draft = {0};
    if (!input ||
        !decision_draft(app, &(DraftQuestion){member_text(input, "target"), .is_public = TRUE},
                        &draft, error))
        return NULL;
    member_set_text(input, "target", draft.decision->target);
    return g_steal_pointer(&input);
}

static gboolean check_room(App *app, GError **error)
{
    gint64 open = 0, most = settings_integer(app->settings, "requests.open_limit");
    if (most == 0)
        return fail(error, ERROR_FORBIDDEN, N_("this registry takes no requests"));
    return request_store_count_open(app->store, &open, error) &&
           (open < most ||
            fail(error, ERROR_LIMITED, N_("too many requests are waiting; try again in a day")));
}

static gboolean settle_if_decided(App *app, const Policy *policy, const json_t *request,
                                  json_t *settled, GError **error)
{
    RuleContext context = app_rule_context(app);
    g_autoptr(LookupMatch) match =
        lookup_find(app->store, member_text(request, "target"), NULL, policy, &context, error);
    if (!match)
        return FALSE;
    g_autoptr(Ruling) ruling = policy_rule(policy, &(PolicySubject){match->evidence}, context.now);
    const Decision *block = ruling->block;
    const Decision *decision = block ? block : ruling->allowance;
    if (!decision)
        return TRUE;
    json_array_append(settled, member_get(request, "number"));
    return request_store_settle(app->store, member_integer(request, "number", 0),
                                block ? REQUEST_DECLINED : REQUEST_ALLOWED, decision->made.by,
                                block ? g_array_index(ruling->reasons, Reason, 0).message
                                      : decision->made.reason,
                                context.now, error);
}

json_t *requests_settle_decided(App *app, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(Policy) policy = transaction ? lookup_policy(app, error) : NULL;
    g_autoptr(json_t) open =
        policy ? request_store_page(app->store, FALSE, 0, G_MAXINT, error) : NULL;
    g_autoptr(json_t) settled = json_array();
    for (size_t i = 0; i < json_array_size(open); i++)
        if (!settle_if_decided(app, policy, json_array_get(open, i), settled, error))
            return NULL;
    return open && transaction_commit(transaction, error) ? g_steal_pointer(&settled) : NULL;
}

json_t *request_open(Applicant *applicant, const json_t *given, GError **error)
{
    App *app = applicant->app;
    g_autoptr(json_t) input = read_request(app, given, error);
    g_autoptr(Transaction) transaction = input ? store_begin_write(app->store, error) : NULL;
    g_autoptr(Policy) policy = transaction ? lookup_policy(app, error) : NULL;
    if (!policy)
        return NULL;

    RequestLimit quota = {settings_integer(app->settings, "requests.client_limit"), HOUR_SECONDS};
    Secret receipt = secret_new();
    Digest digest = digest_text(receipt.hex);
    g_autoptr(json_t) request = NULL;
    g_autoptr(json_t) settled = json_array();
    applicant->wait_seconds = DAY_SECONDS; /* if there is no room */
    if (!check_room(app, error) ||
        !limits_charge_client_under(applicant, quota, "requests from", error) ||
        !request_store_add(app->store, input, &digest, app_now(app), error) ||
        !request_store_find(app->store, &digest, &request, error) ||
        !settle_if_decided(app, policy, request, settled, error))
        return NULL;
    g_autoptr(json_t) opened = request_by_receipt(app, receipt.hex, error);
    if (!opened || !transaction_commit(transaction, error))
        return NULL;
    member_set_text(opened, "receipt", receipt.hex);
    return g_steal_pointer(&opened);
}

json_t *request_by_receipt(App *app, const char *receipt, GError **error)
{
    Digest digest = digest_text(receipt);
    g_autoptr(json_t) request = NULL;
    if (!request_store_find(app->store, &digest, &request, error))
        return NULL;
    if (!request)
        return fail_null(error, ERROR_NOT_FOUND, N_("no request has this receipt"));
    json_t *status = json_object();
    members_copy(status, request, "number", "target", "status", "opened_at", "settled_at",
                 "answer");
    return status;
}

json_t *request_get_open(App *app, gint64 number, GError **error)
{
    g_autoptr(json_t) request = NULL;
    if (!request_store_get(app->store, number, &request, error))
        return NULL;
    if (!request)
        return fail_null(error, ERROR_NOT_FOUND, "there is no request %" G_GINT64_FORMAT, number);
    if (!text_equal(member_text(request, "status"), REQUEST_OPEN))
        return fail_null(error, ERROR_CONFLICT, "%s has already %s request %" G_GINT64_FORMAT,
                         member_text(request, "settled_by"), member_text(request, "status"),
                         number);
    return g_steal_pointer(&request);
}

json_t *request_settle(App *app, gint64 number, const char *status, const char *answer,
                       GError **error)
{
    g_autofree char *trimmed = decision_reason(answer, error);
    g_autoptr(Transaction) transaction = trimmed ? store_begin_write(app->store, error) : NULL;
    g_autoptr(json_t) before = transaction ? request_get_open(app, number, error) : NULL;
    g_autoptr(json_t) after = NULL;
    return before &&
                   request_store_settle(app->store, number, status, app->operator_name, trimmed,
                                        app_now(app), error) &&
                   request_store_get(app->store, number, &after, error) &&
                   transaction_commit(transaction, error)
               ? g_steal_pointer(&after)
               : NULL;
}
