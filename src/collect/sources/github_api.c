#include "collect/sources/github_api.h"

#include "base/text.h"
#include "formats/sources/github.h"

#include <string.h>

/* A hundred commits, each with its message and signature, can pass the usual limit. */
#define MAX_REPLY_BYTES ((size_t)16 << 20)

/* GitHub works on a query for up to ten seconds, which is all that net.timeout_seconds allows. */
#define PATIENCE 1.5
#define DOWNLOAD_SECONDS 180
#define LONGEST_QUOTE 250

static gboolean mentions_rate_limit(const char *message)
{
    g_autofree char *lower = g_ascii_strdown(message ? message : "", -1);
    return strstr(lower, "rate limit") || strstr(lower, "abuse detection");
}

/* GraphQL reports both of its limits under HTTP 200, and REST its secondary one under 403. */
static gboolean says_limited(const NetResponse *response)
{
    const GString *text = response->body;
    if (response->status != 403 && !strstr(text->str, "RATE_LIMIT") &&
        !strstr(text->str, "rate limit"))
        return FALSE;
    g_autoptr(json_t) body = json_parse(text->str, (gssize)text->len, NULL);
    const json_t *errors = member_get(body, "errors");
    for (size_t i = 0; i < json_array_size(errors); i++) {
        const char *type = member_text(json_array_get(errors, i), "type");
        if (text_equal(type, "RATE_LIMITED") || text_equal(type, "RATE_LIMIT") ||
            (!type && mentions_rate_limit(member_text(json_array_get(errors, i), "message"))))
            return TRUE;
    }
    return mentions_rate_limit(member_text(body, "message"));
}

/* The limits here are the secondary ones. GitHub tells the primary ones in its headers. */
static const Quota graphql_quota = {"github:graphql", "github", {{2000, 60}}, says_limited};
static const Quota rest_quota = {"github:core", "github", {{900, 60}}, says_limited};
/* GitHub counts these by address, apart from the token's. */
static const Quota anonymous_quota = {"github:anonymous", "github", {{900, 60}}, says_limited};
static const Quota search_quota = {"github:search", "public_actions", {{30, 60}}, says_limited};
static const Quota anonymous_search_quota = {
    "github:anonymous-search", "public_actions", {{10, 60}}, says_limited};

/* A token that was pasted from a file often ends in a line break. */
static char *read_token(void)
{
    const char *given = g_getenv("GITHUB_TOKEN");
    return g_strstrip(g_strdup(given ? given : ""));
}

gboolean github_has_token(void)
{
    g_autofree char *token = read_token();
    return *token != '\0';
}

/* What sets one request apart. Only `quota` and `path` are needed. */
typedef struct {
    const Quota *quota;
    const char *path;
    const char *body;
    const char *header;
    size_t max_bytes;
    double least_seconds;
    gboolean is_anonymous;
} Call;

static NetResponse *send_once(Survey *survey, const Call *call, GError **error)
{
    g_autofree char *token = call->is_anonymous ? g_strdup("") : read_token();
    for (const char *at = token; *at; at++)
        if (!g_ascii_isgraph(*at))
            return survey_fail_null(error, SURVEY_OUR_FAULT,
                                    "GITHUB_TOKEN holds a character that no token has");
    g_autofree char *url = survey_url(survey, "sources.github_url", "%s", call->path);
    g_autofree char *credentials =
        *token ? g_strconcat("Authorization: Bearer ", token, NULL) : NULL;
    double seconds = settings_number(survey->fetcher->settings, "net.timeout_seconds") * PATIENCE;
    NetRequest request = {
        .url = url,
        .body = call->body,
        .headers = (const char *const[]){"Accept: application/vnd.github+json",
                                         "X-GitHub-Api-Version: 2022-11-28", call->header, NULL},
        .secret_headers = (const char *const[]){credentials, NULL},
        .timeout_seconds = MAX(seconds, call->least_seconds),
        .max_bytes = call->max_bytes ? call->max_bytes : MAX_REPLY_BYTES,
    };
    g_autoptr(NetResponse) response = survey_fetch(survey, call->quota, &request, error);
    if (response && response->status == 401 && *token)
        return survey_fail_null(error, SURVEY_OUR_FAULT,
                                "HTTP 401: GitHub refused GITHUB_TOKEN; it may have expired");
    return g_steal_pointer(&response);
}

char *github_quote(const char *message)
{
    /* Reasons are public, and a refusal may name this machine's address. */
    g_autoptr(GRegex) address = g_regex_new(
        "\\d+(\\.\\d+){3}|[[:xdigit:]]*(:[[:xdigit:]]*){2,}|\\b(gh[a-z]|github_pat)_\\w+", 0, 0,
        NULL);
    g_autofree char *brief = text_shorten(message, LONGEST_QUOTE);
    g_autofree char *bare = g_regex_replace_literal(address, brief, -1, 0, "…", 0, NULL);
    return text_printable(bare);
}

/* What GitHub says of a 403 or 422 that is not about a blocked repository, or NULL. */
static char *refusal_in(const NetResponse *response)
{
    if (!response || (response->status != 403 && response->status != 422))
        return NULL;
    g_autoptr(json_t) body = json_parse(response->body->str, (gssize)response->body->len, NULL);
    const char *detail = member_text(json_array_get(member_get(body, "errors"), 0), "message");
    const char *message = detail ? detail : member_text(body, "message");
    return message && !member_get(body, "block") ? github_quote(message) : NULL;
}

/* An organisation's IP allow list, single sign-on or rules for tokens refuse a token even what
 * anyone may read. The small quota for that must not hold up what the token can still ask. */
static NetResponse *send_without_token(const Survey *survey, const Call *call, const char *refusal,
                                       GError **error)
{
    Call again = *call;
    again.is_anonymous = TRUE;
    again.quota = call->quota == &search_quota ? &anonymous_search_quota : &anonymous_quota;
    g_autoptr(GError) cause = NULL;
    g_autoptr(NetResponse) response =
        send_once(&(Survey){survey->fetcher, survey->now}, &again, &cause);
    if (response && response->status != 403)
        return g_steal_pointer(&response);
    return survey_fail_null(
        error, survey_error_is(cause, SURVEY_STOPPED) ? SURVEY_STOPPED : SURVEY_FAILED,
        "HTTP 403: %s Without the token: %s", refusal, cause ? cause->message : "HTTP 403");
}

static NetResponse *send_call(Survey *survey, const Call *call, GError **error)
{
    g_autoptr(NetResponse) response = send_once(survey, call, error);
    g_autofree char *refusal = refusal_in(response);
    if (!refusal)
        return g_steal_pointer(&response);
    if (response->status == 403 && github_has_token() && call->quota != &graphql_quota)
        return send_without_token(survey, call, refusal, error);
    return survey_fail_null(error, SURVEY_FAILED, "HTTP %d: %s", response->status, refusal);
}

NetResponse *github_fetch(Survey *survey, const char *path, const char *etag, GError **error)
{
    const Quota *quota = &rest_quota;
    if (g_str_has_prefix(path, "/search/"))
        quota = github_has_token() ? &search_quota : &anonymous_search_quota;
    g_autofree char *condition = etag ? g_strconcat("If-None-Match: ", etag, NULL) : NULL;
    return send_call(survey, &(Call){quota, path, .header = condition}, error);
}

json_t *github_get(Survey *survey, const char *path, GError **error)
{
    g_autoptr(NetResponse) response = github_fetch(survey, path, NULL, error);
    return response ? survey_read_json(response, error) : NULL;
}

NetResponse *github_download(Survey *survey, const char *path, size_t max_bytes, GError **error)
{
    Call call = {&rest_quota, path, .max_bytes = max_bytes, .least_seconds = DOWNLOAD_SECONDS};
    return send_call(survey, &call, error);
}

json_t *github_graphql(Survey *survey, const char *body, GError **error)
{
    Call call = {&graphql_quota, "/graphql", body, "Content-Type: application/json"};
    g_autoptr(NetResponse) response = send_call(survey, &call, error);
    g_autoptr(json_t) reply = response ? survey_read_json(response, error) : NULL;
    if (github_batch_timed_out(reply))
        return survey_fail_null(error, SURVEY_OVERLOADED, "GraphQL timed out");
    return g_steal_pointer(&reply);
}
