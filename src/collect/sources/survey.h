/* Asking a source for JSON, and naming each way in which that can give no answer. */
#pragma once

#include "collect/quota.h"

#define SURVEY_ERROR (survey_error_quark())
GQuark survey_error_quark(void);

/* Messages are public: they hold no secret and no fetched text. */
typedef enum {
    SURVEY_NOT_FOUND,      /* 404 */
    SURVEY_NOT_FOUND_PAGE, /* 404 as a web page, which a proxy or a wrong address also gives */
    SURVEY_OVERLOADED,     /* 502, 504 or no reply in time: less work might succeed */
    SURVEY_TOO_LARGE,
    SURVEY_FAILED, /* any other fault of the source's */
    SURVEY_OUR_FAULT,
    SURVEY_POSTPONED, /* not asked, since the quota is spent until `closed_until` */
    SURVEY_OFFLINE,
    SURVEY_STOPPED,
} SurveyError;

#define survey_fail(error, code, ...)                                                              \
    (g_set_error((error), SURVEY_ERROR, (code), __VA_ARGS__), FALSE)
#define survey_fail_null(error, code, ...)                                                         \
    (g_set_error((error), SURVEY_ERROR, (code), __VA_ARGS__), NULL)

/* One thread's round of questions. Start it as {fetcher, now}. A fetcher without a store keeps no
 * budget.
 */
typedef struct {
    const QuotaFetcher *fetcher;
    Instant now;
    Instant closed_until; /* when a quota that was found spent opens again, or 0 */

    /* A host that keeps timing out is left alone for the rest of the round. */
    const Quota *silent_host;
    guint silences;
} Survey;

/* Commits, mentions and public actions are counted over this many days. */
enum {
    SURVEY_WINDOW_DAYS = 30
};

Instant survey_window_start(const Survey *survey);

/* The address in a `sources.NAME_url` setting, followed by a path. The caller frees. */
char *survey_url(const Survey *survey, const char *setting, const char *path_format, ...)
    G_GNUC_PRINTF(3, 4);

/* Percent-encodes one part of a path or a query. The caller frees. */
char *url_part(const char *text);

/* A whole reply of any status, other than a refusal for asking too often. The caller unrefs. */
MUST_CHECK NetResponse *survey_fetch(Survey *survey, const Quota *quota, const NetRequest *request,
                                     GError **error);

/* The JSON object or array of a successful reply. The caller unrefs. */
MUST_CHECK json_t *survey_read_json(const NetResponse *response, GError **error);

/* Both steps together. */
MUST_CHECK json_t *survey_json(Survey *survey, const Quota *quota, const NetRequest *request,
                               GError **error);

/* For JSON that is not what the source documents. Always FALSE. */
gboolean survey_fail_shape(GError **error);

/* The error as a message of base/message.h. The caller unrefs. */
json_t *survey_error_message(const GError *error);

gboolean survey_error_is(const GError *error, SurveyError code);
gboolean survey_found_nothing(const GError *error); /* either kind of 404 */

/* Whether the question went unasked, so that nothing was learnt, not even of a failure. */
gboolean survey_was_unasked(const GError *error);
