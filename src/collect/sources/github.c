/* A repository's core signals: by GraphQL in batches with a token, else by REST with ETags. */
#include "formats/sources/github.h"
#include "base/text.h"
#include "collect/sources/github_api.h"
#include "collect/sources/github_repos.h"

enum {
    BATCH_SIZE = 20
};

#define MEASURES                                                                                   \
    (SIGNAL_BIT(SIGNAL_STARS) | SIGNAL_BIT(SIGNAL_FORKS) | SIGNAL_BIT(SIGNAL_PUSHED_AT) |          \
     SIGNAL_BIT(SIGNAL_COMMITS) | SIGNAL_BIT(SIGNAL_LICENSE) | SIGNAL_BIT(SIGNAL_ARCHIVED))

/* What was last seen of the repository stays on its page, under the warning. */
static void take_gone(Inquiry *inquiry, const char *reason)
{
    inquiry_answer(inquiry, SIGNAL_REPO_GONE, json_true());
    for (SignalId id = 0; id < (SignalId)SIGNAL_COUNT; id++)
        if ((MEASURES | SIGNAL_BIT(SIGNAL_REPO_IDENTITY)) & SIGNAL_BIT(id))
            inquiry_keep(inquiry, id, OUTCOME_ABSENT, reason);
}

static void take_measures(Inquiry *inquiry, const json_t *facts)
{
    const char *name = member_text(facts, "name");
    inquiry_answer(inquiry, SIGNAL_REPO_GONE, json_false());
    inquiry_answer(inquiry, SIGNAL_REPO_IDENTITY,
                   json_pack("{sO? ss}", "id", member_get(facts, "id"), "name",
                             name ? name : github_repo_of(inquiry->entry)));
    for (SignalId id = 0; id < (SignalId)SIGNAL_COUNT; id++) {
        json_t *value = json_object_get(member_get(facts, "signals"), signal_definitions[id].name);
        if (!value || !(MEASURES & SIGNAL_BIT(id)))
            continue;
        if (json_is_null(value))
            inquiry_absent(inquiry, id, "the repository has had no push");
        else
            inquiry_answer(inquiry, id, json_incref(value));
    }
}

static gboolean count_commits(Survey *survey, Inquiry *inquiry, const char *repo, GError **error)
{
    g_autofree char *path = g_strdup_printf("/repos/%s/commits?since=%s&per_page=1", repo,
                                            instant_rfc3339(survey_window_start(survey)).text);
    g_autoptr(NetResponse) response = github_fetch(survey, path, NULL, error);
    if (!response)
        return FALSE;
    gint64 count = 0;
    if (response->status != 409) { /* an empty repository */
        g_autoptr(json_t) commits = survey_read_json(response, error);
        if (!commits)
            return FALSE;
        g_autofree char *links = net_response_header_list(response, "link");
        count = github_rest_commit_count(commits, links);
    }
    if (count < 0)
        return survey_fail_shape(error);
    inquiry_answer(inquiry, SIGNAL_COMMITS, json_integer(count));
    return TRUE;
}

static const char *answered_name(const Inquiry *inquiry)
{
    const char *key = signal_definitions[SIGNAL_REPO_IDENTITY].name;
    return member_text(member_get(inquiry->signals, key), "name");
}

/* The name now leads to another repository. Ours has moved, or else it is gone; the newcomer gets
 * none of its standing either way. */
static gboolean follow_original(Survey *survey, Inquiry *inquiry, gint64 id, GError **error)
{
    g_autofree char *path = g_strdup_printf("/repositories/%" G_GINT64_FORMAT, id);
    g_autoptr(NetResponse) response = github_fetch(survey, path, NULL, error);
    g_autoptr(json_t) facts = response ? github_reply_facts(response, error) : NULL;
    if (!facts)
        return FALSE;
    if (!member_is_true(facts, "is_public")) {
        take_gone(inquiry, "the repository is gone, and another has taken its name");
        return TRUE;
    }
    take_measures(inquiry, facts);
    return count_commits(survey, inquiry, answered_name(inquiry), error);
}

static gboolean take_facts(Survey *survey, Inquiry *inquiry, const json_t *facts, GError **error)
{
    gint64 known = member_integer(inquiry->entry->signals[SIGNAL_REPO_IDENTITY].value, "id", 0);
    if (known != 0 && member_integer(facts, "id", known) != known)
        return follow_original(survey, inquiry, known, error);
    if (member_is_true(facts, "is_public"))
        take_measures(inquiry, facts);
    else
        take_gone(inquiry, member_text(facts, "reason"));
    return TRUE;
}

/* The memo is {repo, etag, facts}: the last full reply, for when GitHub answers 304. */
static gboolean ask_rest(Survey *survey, Inquiry *inquiry, GError **error)
{
    const char *repo = github_repo_of(inquiry->entry);
    const json_t *memo =
        text_equal(member_text(inquiry->memo, "repo"), repo) ? inquiry->memo : NULL;
    g_autofree char *path = g_strconcat("/repos/", repo, NULL);
    g_autoptr(NetResponse) response = github_fetch(survey, path, member_text(memo, "etag"), error);
    if (!response)
        return FALSE;
    gboolean is_same = memo && response->status == 304;
    g_autoptr(json_t) facts =
        is_same ? json_incref(member_get(memo, "facts")) : github_reply_facts(response, error);
    if (!facts || !take_facts(survey, inquiry, facts, error))
        return FALSE;

    const char *etag = net_response_header(response, "etag");
    if (!is_same && etag && member_is_true(facts, "is_public"))
        inquiry->new_memo = json_pack("{ss ss sO}", "repo", repo, "etag", etag, "facts", facts);
    if (!answered_name(inquiry) ||
        member_get(inquiry->signals, signal_definitions[SIGNAL_COMMITS].name))
        return TRUE;
    return count_commits(survey, inquiry, answered_name(inquiry), error);
}

static void ask_together(Survey *survey, GPtrArray *inquiries)
{
    if (github_has_token()) {
        github_ask_in_batches(
            survey, inquiries,
            &(GraphqlBatches){BATCH_SIZE, .take = take_facts, .ask_rest = ask_rest});
        return;
    }
    for (guint i = 0; i < inquiries->len; i++) {
        g_autoptr(GError) error = NULL;
        if (!ask_rest(survey, inquiries->pdata[i], &error))
            inquiry_fail(inquiries->pdata[i], error);
    }
}

const Source github_source = {
    .name = "github",
    .service = "GitHub",
    .summary = N_("Stars, commits, licences and renames"),
    .signals = MEASURES | SIGNAL_BIT(SIGNAL_REPO_GONE) | SIGNAL_BIT(SIGNAL_REPO_IDENTITY),
    .question = github_repo_question,
    .ask_together = ask_together,
    .keeps_memos = TRUE,
    .batch_size = 100,
    .after = SOURCES("backlink"),
};
