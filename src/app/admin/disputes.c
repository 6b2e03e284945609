#include "app/admin/disputes.h"

#include "app/admin/fields.h"
#include "app/decide.h"
#include "app/find.h"
#include "base/random.h"
#include "base/text.h"
#include "rules/lifecycle.h"
#include "store/shared_store.h"

const char *const dispute_topics[] = {"details",   "evidence", "finding", "review",
                                      "ownership", "removal",  "other",   NULL};

static json_t *read_dispute(const json_t *given, GError **error)
{
    static const Field fields[] = {
        {"topic", .is_required = TRUE},
        {"message", .is_required = TRUE},
        {"evidence_url", .longest = LONGEST_DISPUTE_URL},
        {"contact", .longest = LONGEST_DISPUTE_CONTACT},
        {0},
    };
    g_autoptr(json_t) input = fields_read(fields, given, error);
    if (!input)
        return NULL;
    if (!g_strv_contains(dispute_topics, member_text(input, "topic"))) {
        g_autofree char *known = g_strjoinv(", ", (char **)dispute_topics);
        return fail_null(error, ERROR_INPUT, "\"topic\" must be one of %s", known);
    }
    const char *url = member_text(input, "evidence_url");
    if (url && !text_is_web_url(url))
        return fail_null(error, ERROR_INPUT, "\"evidence_url\" must be an http or https address");
    return g_steal_pointer(&input);
}

/* Strangers can fill an entry's places, so each client keeps one more that its owner can use. */
static gboolean check_room(Applicant *applicant, const char *entry_id, GError **error)
{
    App *app = applicant->app;
    gint64 most = settings_integer(app->settings, "disputes.open_limit");
    if (most == 0)
        return fail(error, ERROR_FORBIDDEN, "this registry takes no disputes");
    gint64 in_all = 0, of_entry = 0;
    if (!dispute_store_count_open(app->store, NULL, &in_all, error) ||
        !dispute_store_count_open(app->store, entry_id, &of_entry, error))
        return FALSE;
    if (in_all >= most)
        return fail(error, ERROR_LIMITED,
                    "too many disputes are waiting for the operator; try again in a day");
    g_autofree char *what = g_strconcat("disputes of ", entry_id, " from", NULL);
    return of_entry < MAX_OPEN_DISPUTES_PER_ENTRY ||
           limits_charge_client_under(applicant, (RequestLimit){1, DAY_SECONDS}, what, error);
}

/* A form that is sent twice gets one receipt, until its dispute is settled. The salt keeps
 * that from being worked out by someone who can guess the words. */
static gboolean receipt_of_form(const Applicant *applicant, const char *entry_id,
                                const json_t *input, Digest *receipt, json_t **waiting,
                                GError **error)
{
    App *app = applicant->app;
    g_autofree char *salt = NULL;
    if (!shared_value_get(app->store, SHARED_DISPUTE_SALT, &salt, error))
        return FALSE;
    if (!salt) {
        salt = g_strdup(secret_new().hex);
        if (!shared_value_set(app->store, SHARED_DISPUTE_SALT, salt, error))
            return FALSE;
    }
    for (int round = 0;; round++) {
        g_autoptr(json_t) seed =
            json_pack("[s, s?, s, O, i]", salt, applicant->client, entry_id, input, round);
        *receipt = digest_json(seed);
        Digest digest = digest_text(receipt->hex);
        g_autoptr(json_t) earlier = NULL;
        if (!dispute_store_find(app->store, &digest, &earlier, error))
            return FALSE;
        if (!earlier || text_equal(member_text(earlier, "status"), DISPUTE_OPEN)) {
            *waiting = g_steal_pointer(&earlier);
            return TRUE;
        }
    }
}

json_t *dispute_open(Applicant *applicant, const char *entry_id, const json_t *given,
                     gboolean is_form, GError **error)
{
    App *app = applicant->app;
    g_autoptr(Entry) entry = find_public_entry(app, entry_id, error);
    g_autoptr(json_t) input = entry ? read_dispute(given, error) : NULL;
    g_autoptr(Transaction) transaction = input ? store_begin_write(app->store, error) : NULL;
    if (!transaction)
        return NULL;

    RequestLimit quota = {settings_integer(app->settings, "disputes.client_limit"), HOUR_SECONDS};
    Digest receipt = digest_text(secret_new().hex);
    g_autoptr(json_t) waiting = NULL;
    if (is_form && !receipt_of_form(applicant, entry->id, input, &receipt, &waiting, error))
        return NULL;
    Digest digest = digest_text(receipt.hex);
    applicant->wait_seconds = DAY_SECONDS; /* if there is no room */
    if (!waiting &&
        (!check_room(applicant, entry->id, error) ||
         !limits_charge_client_under(applicant, quota, "disputes from", error) ||
         !dispute_store_add(app->store, entry->id, input, &digest, app_now(app), error)))
        return NULL;
    g_autoptr(json_t) opened = dispute_by_receipt(app, receipt.hex, error);
    if (!opened || !transaction_commit(transaction, error))
        return NULL;
    member_set_text(opened, "receipt", receipt.hex);
    return g_steal_pointer(&opened);
}

json_t *dispute_by_receipt(App *app, const char *receipt, GError **error)
{
    Digest digest = digest_text(receipt);
    g_autoptr(json_t) dispute = NULL;
    if (!dispute_store_find(app->store, &digest, &dispute, error))
        return NULL;
    if (!dispute)
        return fail_null(error, ERROR_NOT_FOUND, "no dispute has this receipt");
    g_autoptr(Entry) entry = find_entry(app, member_text(dispute, "id"), error);
    if (!entry)
        return NULL;
    json_t *status = json_object();
    members_copy(status, dispute, "number", "id", "topic", "status", "opened_at", "settled_at",
                 "answer");
    if (!entry_is_public(entry))
        member_set(status, "id", NULL);
    return status;
}

static gboolean add_name(App *app, json_t *dispute, GError **error)
{
    g_autoptr(Entry) entry = find_entry(app, member_text(dispute, "id"), error);
    if (entry)
        member_set_text(dispute, "name", entry_name(entry));
    return entry != NULL;
}

json_t *dispute_get(App *app, gint64 number, GError **error)
{
    g_autoptr(json_t) dispute = NULL;
    if (!dispute_store_get(app->store, number, &dispute, error))
        return NULL;
    if (!dispute)
        return fail_null(error, ERROR_NOT_FOUND, "there is no dispute %" G_GINT64_FORMAT, number);
    return add_name(app, dispute, error) ? g_steal_pointer(&dispute) : NULL;
}

json_t *disputes_list(App *app, gboolean include_settled, gint64 after, int limit, GError **error)
{
    g_autoptr(json_t) disputes =
        dispute_store_page(app->store, include_settled, after, limit, error);
    for (size_t i = 0; i < json_array_size(disputes); i++)
        if (!add_name(app, json_array_get(disputes, i), error))
            return NULL;
    return g_steal_pointer(&disputes);
}

static json_t *settle(App *app, gint64 number, const char *status, const char *answer,
                      GError **error)
{
    g_autoptr(json_t) before = dispute_get(app, number, error);
    if (!before)
        return NULL;
    if (!text_equal(member_text(before, "status"), DISPUTE_OPEN))
        return fail_null(error, ERROR_CONFLICT, "%s has already %s dispute %" G_GINT64_FORMAT,
                         member_text(before, "settled_by"), member_text(before, "status"), number);
    return dispute_store_settle(app->store, number, status, app->operator_name, answer,
                                app_now(app), error)
               ? dispute_get(app, number, error)
               : NULL;
}

json_t *disputes_settle(App *app, const json_t *numbers, const char *status, const char *answer,
                        GError **error)
{
    g_autofree char *trimmed = decision_reason(answer, error);
    g_autoptr(Transaction) transaction = trimmed ? store_begin_write(app->store, error) : NULL;
    if (!transaction)
        return NULL;
    g_autoptr(json_t) settled = json_array();
    for (size_t i = 0; i < json_array_size(numbers); i++) {
        json_t *dispute =
            settle(app, json_integer_value(json_array_get(numbers, i)), status, trimmed, error);
        if (!dispute)
            return NULL;
        json_array_append_new(settled, dispute);
    }
    return transaction_commit(transaction, error) ? g_steal_pointer(&settled) : NULL;
}
