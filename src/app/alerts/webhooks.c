#include "app/alerts/webhooks.h"

#include "app/company/uses.h"
#include "app/find.h"
#include "app/jobs/job_kind.h"
#include "base/clock.h"
#include "base/json_write.h"
#include "base/random.h"
#include "base/text.h"
#include "store/event_store.h"
#include "store/record_store.h"
#include "store/webhook_store.h"

#include <openssl/hmac.h>
#include <string.h>

#define SECRET_PREFIX "whsec_"

enum {
    SECRET_BYTES = 32,
    EVENTS_PER_TURN = 200,
};

static json_t *entry_ids(App *app, const json_t *references, GError **error)
{
    g_autoptr(json_t) ids = json_array();
    for (size_t i = 0; i < json_array_size(references); i++) {
        g_autoptr(Entry) entry =
            find_entry(app, json_string_value(json_array_get(references, i)), error);
        if (!entry)
            return NULL;
        json_array_append_new(ids, json_text(entry->id));
    }
    return g_steal_pointer(&ids);
}

static gboolean check_kinds(const json_t *kinds, GError **error)
{
    for (size_t i = 0; i < json_array_size(kinds); i++)
        if (!event_kind_check(json_string_value(json_array_get(kinds, i)), error))
            return FALSE;
    return TRUE;
}

json_t *webhook_add(App *app, const char *url, const json_t *entries, const json_t *events,
                    GError **error)
{
    if (!text_is_web_url(url))
        return fail_null(error, ERROR_INPUT,
                         "a webhook's address is an http or https URL without credentials");
    g_autoptr(Transaction) transaction =
        check_kinds(events, error) ? store_begin_write(app->store, error) : NULL;
    g_autoptr(json_t) ids = transaction ? entry_ids(app, entries, error) : NULL;
    gint64 head, id = 0;
    if (!ids || !record_head(app->store, &head, error))
        return NULL;

    guchar bytes[SECRET_BYTES];
    random_bytes(bytes, sizeof bytes);
    g_autofree char *encoded = g_base64_encode(bytes, sizeof bytes);
    g_autofree char *secret = g_strconcat(SECRET_PREFIX, encoded, NULL);
    g_autofree char *start = event_cursor_before_row(head + 1);
    g_autoptr(json_t) filter = json_pack("{s:O, s:O?}", "entries", ids, "events", events);
    if (!webhook_put(app->store, url, secret, filter, start, &id, error) ||
        !transaction_commit(transaction, error))
        return NULL;
    return json_pack("{s:I, s:s, s:s}", "id", (json_int_t)id, "url", url, "secret", secret);
}

static gboolean is_wanted(const json_t *webhook, const json_t *event)
{
    const json_t *entries = member_get(webhook, "entries");
    const char *kind = member_text(event, "kind");
    if (json_array_size(entries) > 0 && !json_list_has(entries, member_text(event, "entry")))
        return FALSE;
    if (member_get(webhook, "events"))
        return json_list_has(member_get(webhook, "events"), kind);
    /* These two come by the thousand from one import or sweep. */
    return !text_equal(kind, "added") && !text_equal(kind, "score_moved");
}

static char *signature_header(const char *secret, const char *id, Instant now, const char *body)
{
    gsize length;
    g_autofree guchar *key = g_base64_decode(secret + strlen(SECRET_PREFIX), &length);
    g_autofree char *content = g_strdup_printf("%s.%" G_GINT64_FORMAT ".%s", id, now, body);
    guchar code[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    HMAC(EVP_sha256(), key, (int)length, (const guchar *)content, strlen(content), code, &size);
    g_autofree char *encoded = g_base64_encode(code, size);
    return g_strconcat("webhook-signature: v1,", encoded, NULL);
}

static NetResponse *deliver(NetClient *net, const json_t *webhook, json_t *event)
{
    g_autoptr(json_t) payload = json_pack("{s:O, s:O, s:O}", "type", member_get(event, "kind"),
                                          "timestamp", member_get(event, "at"), "data", event);
    g_autofree char *body = json_write(payload, JSON_STYLE_COMPACT);
    /* The same at each attempt, so that a receiver can tell a repeat. */
    g_autofree char *id =
        g_strdup_printf("msg_%.32s", digest_text(member_text(event, "cursor")).hex);
    Instant now = clock_now();
    g_autofree char *id_header = g_strconcat("webhook-id: ", id, NULL);
    g_autofree char *time_header = g_strdup_printf("webhook-timestamp: %" G_GINT64_FORMAT, now);
    g_autofree char *signature = signature_header(member_text(webhook, "secret"), id, now, body);
    const char *const headers[] = {"Content-Type: application/json", id_header, time_header,
                                   signature, NULL};
    return net_fetch(net, &(NetRequest){NET_SOURCE, member_text(webhook, "url"), .headers = headers,
                                        .body = body, .no_redirects = TRUE});
}

/* The reasons are public, so they do not name the receiver, whose address may be a secret. */
static gboolean send_event(JobBatch *batch, Job *job, const json_t *webhook, json_t *event)
{
    g_autoptr(NetResponse) response = deliver(batch->net, webhook, event);
    if (response->failure == NET_OFFLINE)
        job_skip(job);
    else if (response->failure != NET_OK)
        job_fail(job, "the receiver could not be reached: %s", net_failure_name(response->failure));
    else if (!net_response_is_success(response))
        job_fail(job, "the receiver answered HTTP %d", response->status);
    return net_response_is_success(response);
}

static gboolean send_events(JobBatch *batch, Job *job, json_t *webhook, GError **error)
{
    job->result = json_incref(webhook);
    for (size_t count = EVENTS_PER_TURN; count == EVENTS_PER_TURN;) {
        g_autoptr(json_t) events = event_store_after(
            batch->app->store, member_text(webhook, "sent"), EVENTS_PER_TURN, error);
        if (!events)
            return FALSE;
        for (count = 0; count < json_array_size(events); count++) {
            json_t *event = json_array_get(events, count);
            gboolean wanted = is_wanted(webhook, event);
            if (wanted && json_object_set_new(event, "affected",
                                              uses_affected_by(batch->app, event, error)) != 0)
                return FALSE;
            if (g_cancellable_is_cancelled(batch->stop) ||
                (wanted && !send_event(batch, job, webhook, event)))
                return TRUE;
            json_object_set(webhook, "sent", member_get(event, "cursor"));
        }
    }
    job_done(job);
    return TRUE;
}

static gboolean run(JobBatch *batch, GError **error)
{
    Job *job = batch->jobs->pdata[0];
    g_autoptr(json_t) webhooks = webhooks_list(batch->app->store, error);
    for (size_t i = 0; i < json_array_size(webhooks); i++)
        if (member_integer(json_array_get(webhooks, i), "id", 0) ==
            g_ascii_strtoll(job->subject, NULL, 10))
            return send_events(batch, job, json_array_get(webhooks, i), error);
    if (webhooks)
        job_done(job);
    return webhooks != NULL;
}

static gboolean save(App *app, GPtrArray *jobs, GError **error)
{
    for (guint i = 0; i < jobs->len; i++) {
        const json_t *webhook = ((const Job *)jobs->pdata[i])->result;
        if (!webhook_mark_sent(app->store, member_integer(webhook, "id", 0),
                               member_text(webhook, "sent"), error))
            return FALSE;
    }
    return TRUE;
}

/* A job's input is the first event that waits, so later events do not reset its backoff. */
static gboolean plan(App *app, JobPlan *jobs, GError **error)
{
    g_autoptr(json_t) webhooks = webhooks_list(app->store, error);
    for (size_t i = 0; i < json_array_size(webhooks); i++) {
        const json_t *webhook = json_array_get(webhooks, i);
        g_autoptr(json_t) waiting =
            event_store_after(app->store, member_text(webhook, "sent"), 1, error);
        if (!waiting)
            return FALSE;
        g_autofree char *subject =
            g_strdup_printf("%" G_GINT64_FORMAT, member_integer(webhook, "id", 0));
        if (json_array_size(waiting) > 0)
            job_plan_add(
                jobs, subject,
                (JobWish){.input = g_strdup(member_text(json_array_get(waiting, 0), "cursor"))});
    }
    return webhooks != NULL;
}

const JobKind webhooks_job = {"webhooks", "Alerts to webhooks", .plan = plan,
                              .run = run, .save = save,         .concurrency = 4};
