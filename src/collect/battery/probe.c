#include "collect/battery/probe.h"

#include "base/clock.h"
#include "base/message.h"
#include "collect/battery/judge.h"

#include <string.h>

#define MAX_PAGE_BYTES ((size_t)3 << 20)
#define MAX_METADATA_BYTES ((size_t)64 << 10)
#define MAX_RETRY_SECONDS DAY_SECONDS

#define MCP_INITIALIZE                                                                             \
    "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"initialize\",\"params\":{\"protocolVersion\":"     \
    "\"2025-06-18\",\"capabilities\":{},\"clientInfo\":{\"name\":\"assay\",\"version\":"           \
    "\"" ASSAY_VERSION "\"}}}"

/* The endpoint follows the pages because its reply is cut short, which closes the connection. */
typedef enum {
    STEP_HOMEPAGE,
    STEP_PRICING,
    STEP_ENDPOINT,
    STEP_RESOURCE_METADATA_AT_PATH,
    STEP_RESOURCE_METADATA,
    STEP_SERVER_METADATA,
    STEP_OPENID_METADATA,
    STEP_END,
} Step;

static const char *const metadata_paths[STEP_END] = {
    [STEP_RESOURCE_METADATA_AT_PATH] = "/.well-known/oauth-protected-resource",
    [STEP_RESOURCE_METADATA] = "/.well-known/oauth-protected-resource",
    [STEP_SERVER_METADATA] = "/.well-known/oauth-authorization-server",
    [STEP_OPENID_METADATA] = "/.well-known/openid-configuration",
};

struct Probe {
    NetClient *net;
    Sandbox *sandbox;
    ProbeDoneFunc on_done;
    gpointer data;
    Scoresheet sheet;
    Instant started_at;
    Step step;
    gboolean origin_is_silent; /* so there is no use in asking it for OAuth metadata */
    NetTransfer *transfer;

    /* In place of a transfer, while its page is being read. */
    SandboxCall *reading;
    NetResponse *response;
    PageQuestions questions;
};

static void on_reply(NetResponse *response, gpointer data);

/* Where the path of the endpoint, or else of the homepage, begins. */
static const char *service_path(const Probe *probe, const char **url)
{
    *url = member_text(probe->sheet.claims, "endpoint");
    if (!*url)
        *url = member_text(probe->sheet.claims, "homepage");
    const char *slashes = strstr(*url, "//");
    const char *host = slashes ? slashes + 2 : *url;
    return host + strcspn(host, "/?#");
}

static char *metadata_url(const Probe *probe)
{
    const char *url, *path = service_path(probe, &url);
    size_t suffix = probe->step == STEP_RESOURCE_METADATA_AT_PATH ? strcspn(path, "?#") : 0;
    return g_strdup_printf("%.*s%s%.*s", (int)(path - url), url, metadata_paths[probe->step],
                           (int)suffix, path);
}

static gboolean is_needed(const Probe *probe, Step step)
{
    const Scoresheet *sheet = &probe->sheet;
    const char *url;
    if (step == STEP_PRICING)
        return scoresheet_is_open(sheet, CHECK_PRICING);
    if (step == STEP_ENDPOINT)
        return member_text(sheet->claims, "endpoint") &&
               (scoresheet_is_open(sheet, CHECK_ENDPOINT) || scoresheet_is_open(sheet, CHECK_AUTH));
    if (step == STEP_RESOURCE_METADATA_AT_PATH && strcspn(service_path(probe, &url), "?#") <= 1)
        return FALSE;
    return !probe->origin_is_silent && scoresheet_wants_oauth_metadata(sheet);
}

static Step next_step(const Probe *probe)
{
    Step step = probe->step + 1;
    while (step < STEP_END && !is_needed(probe, step))
        step++;
    return step;
}

/* An endpoint may open a stream that never ends, and only its head is judged. */
static gboolean stop_at_head(const NetResponse *response G_GNUC_UNUSED,
                             const char *bytes G_GNUC_UNUSED, size_t length G_GNUC_UNUSED,
                             gpointer data G_GNUC_UNUSED)
{
    return FALSE;
}

static void fetch(Probe *probe)
{
    static const char *const page_headers[] = {"Accept: text/html, */*;q=0.8", NULL};
    static const char *const api_headers[] = {"Accept: application/json, */*;q=0.8", NULL};
    static const char *const mcp_headers[] = {"Accept: application/json, text/event-stream",
                                              "Content-Type: application/json", NULL};
    const json_t *claims = probe->sheet.claims;
    g_autofree char *url = metadata_paths[probe->step] ? metadata_url(probe) : NULL;
    NetRequest request = {
        .policy = NET_PROBE,
        .url = url,
        .headers = api_headers,
        .max_bytes = MAX_METADATA_BYTES,
        .is_last = next_step(probe) == STEP_END,
        .is_paced = TRUE,
        .doubts_silence = TRUE,
    };
    if (probe->step == STEP_ENDPOINT) {
        request.url = member_text(claims, "endpoint");
        request.on_chunk = stop_at_head;
        if (json_list_has(member_get(claims, "interfaces"), "mcp")) {
            request.headers = mcp_headers;
            request.body = MCP_INITIALIZE;
        }
    } else if (!url) {
        request.url =
            member_text(claims, probe->step == STEP_HOMEPAGE ? "homepage" : "pricing_url");
        request.headers = page_headers;
        request.max_bytes = MAX_PAGE_BYTES;
    }
    probe->transfer = net_start(probe->net, &request, on_reply, probe);
}

static void probe_free(Probe *probe)
{
    g_clear_pointer(&probe->response, net_response_unref);
    scoresheet_clear(&probe->sheet);
    g_free(probe);
}

static void finish(Probe *probe, ProbeResult result, json_t *abort_reason)
{
    g_autoptr(json_t) run = scoresheet_close(&probe->sheet, abort_reason);
    member_set(run, "started_at", json_instant(probe->started_at));
    member_set(run, "finished_at", json_instant(clock_now()));
    result.run = run;
    ProbeDoneFunc on_done = probe->on_done;
    gpointer data = probe->data;
    probe_free(probe);
    on_done(&result, data);
}

static void abort_for_own_fault(Probe *probe, NetFailure fault, json_t *cause)
{
    g_autoptr(json_t) reason =
        message_new(N_("[own_fault] The run was stopped on Assay's side: %p."), cause);
    finish(probe, (ProbeResult){.own_fault = fault}, reason);
}

/* Ends the run if this reply says nothing about the entry. */
static gboolean aborts(Probe *probe, const NetResponse *response)
{
    if (net_failure_is_ours(response->failure)) {
        abort_for_own_fault(probe, response->failure, json_incref(response->reason));
        return TRUE;
    }
    g_autoptr(json_t) reason = NULL;
    ProbeResult result = {0};
    if (response->status == 429 && probe->step <= STEP_PRICING) {
        const char *wait = net_response_header(response, "retry-after");
        gint64 seconds = wait ? g_ascii_strtoll(wait, NULL, 10) : 0;
        result.retry_seconds = CLAMP(seconds, 0, MAX_RETRY_SECONDS);
        reason =
            message_new(N_("[asked_to_wait] The %s answered 429, asking Assay to come back later."),
                        probe->step == STEP_HOMEPAGE ? "homepage" : "pricing page");
    }
    if (reason)
        finish(probe, result, reason);
    return reason != NULL;
}

static CheckId check_served(const Probe *probe)
{
    if (probe->step == STEP_ENDPOINT && scoresheet_is_open(&probe->sheet, CHECK_ENDPOINT))
        return CHECK_ENDPOINT;
    if (probe->step >= STEP_ENDPOINT)
        return CHECK_AUTH;
    return probe->step == STEP_HOMEPAGE ? CHECK_HOMEPAGE : CHECK_PRICING;
}

static void judge_and_go_on(Probe *probe, const NetResponse *response, const PageFacts *page)
{
    if (probe->step == STEP_HOMEPAGE)
        judge_homepage(&probe->sheet, response, page);
    else if (probe->step == STEP_PRICING)
        judge_pricing(&probe->sheet, response, page);
    else if (probe->step == STEP_ENDPOINT)
        judge_endpoint(&probe->sheet, response);
    else
        judge_oauth_metadata(&probe->sheet, response);
    probe->origin_is_silent = probe->step >= STEP_ENDPOINT && response->status == 0;

    probe->step = next_step(probe);
    if (probe->step == STEP_END)
        finish(probe, (ProbeResult){0}, NULL);
    else
        fetch(probe);
}

static void on_page_read(GVariant *reply, const GError *failure, gpointer data)
{
    Probe *probe = data;
    probe->reading = NULL;
    g_autoptr(NetResponse) response = g_steal_pointer(&probe->response);
    g_autoptr(GError) refusal = NULL;
    g_autoptr(PageFacts) page =
        reply ? page_facts_of_reply(reply, &probe->questions, &refusal) : NULL;
    if (page)
        judge_and_go_on(probe, response, page);
    else
        abort_for_own_fault(probe, NET_LOCAL_FAULT, error_message(reply ? refusal : failure));
}

static void on_reply(NetResponse *response, gpointer data)
{
    Probe *probe = data;
    CheckId check = check_served(probe);
    scoresheet_add_trail(&probe->sheet, check, response);
    if (aborts(probe, response))
        return;
    if (!scoresheet_asks_of_page(&probe->sheet, check, response, &probe->questions)) {
        judge_and_go_on(probe, response, NULL);
        return;
    }
    SandboxRequest request = page_request(response, &probe->questions);
    g_string_free(response->body, TRUE); /* the request has its own copy */
    response->body = g_string_new(NULL);
    probe->response = net_response_ref(response);
    probe->reading = sandbox_start(probe->sandbox, probe->net, request, on_page_read, probe);
}

Probe *probe_start(NetClient *net, Sandbox *sandbox, json_t *claims, ProbeDoneFunc on_done,
                   gpointer data)
{
    Probe *probe = g_new(Probe, 1);
    *probe = (Probe){.net = net,
                     .sandbox = sandbox,
                     .on_done = on_done,
                     .data = data,
                     .started_at = clock_now()};
    scoresheet_init(&probe->sheet, claims);
    fetch(probe);
    return probe;
}

void probe_cancel(Probe *probe)
{
    if (probe->reading)
        sandbox_cancel(probe->reading);
    else
        net_cancel(probe->transfer);
    probe_free(probe);
}
