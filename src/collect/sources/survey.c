#include "collect/sources/survey.h"

#include "base/message.h"
#include "base/text.h"

#include <string.h>

enum {
    MAX_SILENCES = 3
};

typedef struct {
    json_t *reason; /* of a request that failed; else NULL */
} SurveyFailurePrivate;

static void survey_error_private_init(SurveyFailurePrivate *own)
{
    own->reason = NULL;
}

static void survey_error_private_copy(const SurveyFailurePrivate *from, SurveyFailurePrivate *to)
{
    to->reason = json_incref(from->reason);
}

static void survey_error_private_clear(SurveyFailurePrivate *own)
{
    json_decref(own->reason);
}

G_DEFINE_EXTENDED_ERROR(SurveyFailure, survey_error)

json_t *survey_error_message(const GError *error)
{
    json_t *reason = error->domain == SURVEY_ERROR ? survey_error_get_private(error)->reason : NULL;
    return text_equal(message_text(reason), error->message) ? json_incref(reason)
                                                            : json_text(error->message);
}

Instant survey_window_start(const Survey *survey)
{
    return survey->now - SURVEY_WINDOW_DAYS * DAY_SECONDS;
}

char *survey_url(const Survey *survey, const char *setting, const char *path_format, ...)
{
    va_list arguments;
    va_start(arguments, path_format);
    g_autofree char *path = g_strdup_vprintf(path_format, arguments);
    va_end(arguments);
    return g_strconcat(settings_text(survey->fetcher->settings, setting), path, NULL);
}

char *url_part(const char *text)
{
    return g_uri_escape_string(text, NULL, FALSE);
}

static SurveyError code_of_unsent(const Survey *survey, const GError *cause)
{
    if (g_cancellable_is_cancelled(survey->fetcher->stop))
        return SURVEY_STOPPED;
    return error_code(cause) == ERROR_LIMITED ? SURVEY_POSTPONED : SURVEY_OUR_FAULT;
}

static SurveyError code_of_transport(NetFailure failure)
{
    if (failure == NET_OFFLINE)
        return SURVEY_OFFLINE;
    if (net_failure_is_ours(failure))
        return SURVEY_OUR_FAULT;
    if (failure == NET_TOO_LARGE)
        return SURVEY_TOO_LARGE;
    return failure == NET_TIMEOUT ? SURVEY_OVERLOADED : SURVEY_FAILED;
}

static void count_silence(Survey *survey, const Quota *quota, const NetResponse *response)
{
    gboolean is_same_host = survey->silent_host == quota;
    if (response->failure == NET_TIMEOUT) {
        survey->silences = is_same_host ? survey->silences + 1 : 1;
        survey->silent_host = quota;
    } else if (is_same_host) {
        survey->silences = 0;
    }
}

NetResponse *survey_fetch(Survey *survey, const Quota *quota, const NetRequest *request,
                          GError **error)
{
    if (survey->silent_host == quota && survey->silences >= MAX_SILENCES)
        return survey_fail_null(error, SURVEY_FAILED, "the last %d requests timed out",
                                MAX_SILENCES);
    NetRequest sent = *request;
    sent.policy = NET_SOURCE;
    Instant closed_until = 0;
    g_autoptr(GError) cause = NULL;
    g_autoptr(NetResponse) response =
        survey->fetcher->store ? quota_fetch(survey->fetcher, quota, &sent, &closed_until, &cause)
                               : net_fetch(survey->fetcher->net, &sent);
    survey->closed_until = MAX(survey->closed_until, closed_until);
    g_assert(response || cause);
    if (!response)
        return survey_fail_null(error, (int)code_of_unsent(survey, cause), "%s", cause->message);

    count_silence(survey, quota, response);
    if (response->failure != NET_OK) {
        GError *failure = g_error_new_literal(
            SURVEY_ERROR, (int)code_of_transport(response->failure), response->message);
        survey_error_get_private(failure)->reason = json_incref(response->reason);
        g_propagate_error(error, failure);
        return NULL;
    }
    if (closed_until != 0 || response->status == 429)
        return survey_fail_null(error, SURVEY_FAILED, "HTTP %d: the rate limit is reached",
                                response->status);
    return g_steal_pointer(&response);
}

static gboolean is_web_page(const GString *body)
{
    return body->str[strspn(body->str, " \t\r\n")] == '<';
}

static SurveyError code_of_status(const NetResponse *response)
{
    if (response->status == 404)
        return is_web_page(response->body) ? SURVEY_NOT_FOUND_PAGE : SURVEY_NOT_FOUND;
    return response->status == 502 || response->status == 504 ? SURVEY_OVERLOADED : SURVEY_FAILED;
}

/* Replies quote what strangers wrote. A NUL, half a surrogate pair or a repeated key in a commit
 * message or a README should not cost an entry its figures for ever. */
static json_t *parse_leniently(const GString *text)
{
    json_t *body = json_parse(text->str, (gssize)text->len, NULL);
    if (body)
        return body;
    g_autoptr(GRegex) unreadable =
        g_regex_new("\\\\u(0000|[dD][89a-fA-F][0-9a-fA-F]{2})", 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(text->str, (gssize)text->len);
    g_autofree char *mended = g_regex_replace_literal(unreadable, valid, -1, 0, "\\ufffd", 0, NULL);
    return mended ? json_loads(mended, 0, NULL) : NULL;
}

json_t *survey_read_json(const NetResponse *response, GError **error)
{
    if (response->status == 202)
        return survey_fail_null(error, SURVEY_FAILED, "HTTP 202: the answer is not ready yet");
    if (!net_response_is_success(response))
        return survey_fail_null(error, (int)code_of_status(response), "HTTP %d", response->status);
    g_autoptr(json_t) body = parse_leniently(response->body);
    if (json_is_object(body) || json_is_array(body))
        return g_steal_pointer(&body);
    return survey_fail_null(error, SURVEY_FAILED, "the reply is %s",
                            response->body->len == 0      ? "empty"
                            : is_web_page(response->body) ? "an HTML page, not JSON"
                                                          : "not whole, valid JSON");
}

json_t *survey_json(Survey *survey, const Quota *quota, const NetRequest *request, GError **error)
{
    g_autoptr(NetResponse) response = survey_fetch(survey, quota, request, error);
    return response ? survey_read_json(response, error) : NULL;
}

gboolean survey_fail_shape(GError **error)
{
    return survey_fail(error, SURVEY_FAILED, "the reply lacks what was asked for");
}

gboolean survey_error_is(const GError *error, SurveyError code)
{
    return g_error_matches(error, SURVEY_ERROR, (int)code);
}

gboolean survey_found_nothing(const GError *error)
{
    return survey_error_is(error, SURVEY_NOT_FOUND) ||
           survey_error_is(error, SURVEY_NOT_FOUND_PAGE);
}

gboolean survey_was_unasked(const GError *error)
{
    return survey_error_is(error, SURVEY_POSTPONED) || survey_error_is(error, SURVEY_OFFLINE) ||
           survey_error_is(error, SURVEY_STOPPED);
}
