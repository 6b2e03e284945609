/* The share of the latest commits that are signed. It is GitHub's heaviest query, so it is put in
 * small batches, and only for a repository that has been pushed to since the last count. */
#include "collect/sources/github_api.h"
#include "collect/sources/github_repos.h"
#include "formats/sources/github.h"

enum {
    BATCH_SIZE = 10,
    /* A key can be revoked without a push, so even a quiet repository is counted again in time. */
    RECOUNT_DAYS = 30,
};

static char *question(const Entry *entry)
{
    gboolean is_gone = json_is_true(entry->signals[SIGNAL_REPO_GONE].value);
    return is_gone ? NULL : github_repo_question(entry);
}

/* The memo is {pushed_at, counted_at, ratio}. */
static gboolean take_ratio(Survey *survey, Inquiry *inquiry, json_t *ratio, GError **error)
{
    if (!ratio)
        return survey_fail_shape(error);
    if (json_is_null(ratio)) {
        inquiry_absent(inquiry, SIGNAL_SIGNED_RATIO, "the repository has no commits");
        return TRUE;
    }
    inquiry_answer(inquiry, SIGNAL_SIGNED_RATIO, json_incref(ratio));
    inquiry->new_memo =
        json_pack("{sO? so sO}", "pushed_at", inquiry->entry->signals[SIGNAL_PUSHED_AT].value,
                  "counted_at", json_instant(survey->now), "ratio", ratio);
    return TRUE;
}

static gboolean last_count_holds(const Survey *survey, const Inquiry *inquiry)
{
    const Signal *push = &inquiry->entry->signals[SIGNAL_PUSHED_AT];
    const json_t *ratio = inquiry->entry->signals[SIGNAL_SIGNED_RATIO].value;
    gboolean push_is_current = push->outcome == OUTCOME_OK && !push->imported &&
                               push->observed_at > survey->now - DAY_SECONDS;
    return push_is_current && ratio && json_same(ratio, member_get(inquiry->memo, "ratio")) &&
           json_same(push->value, member_get(inquiry->memo, "pushed_at")) &&
           member_instant(inquiry->memo, "counted_at") > survey->now - RECOUNT_DAYS * DAY_SECONDS;
}

static gboolean take_facts(Survey *survey, Inquiry *inquiry, const json_t *facts, GError **error)
{
    if (!member_is_true(facts, "is_public")) {
        inquiry_keep(inquiry, SIGNAL_SIGNED_RATIO, OUTCOME_ABSENT, member_text(facts, "reason"));
        return TRUE;
    }
    const char *name = signal_definitions[SIGNAL_SIGNED_RATIO].name;
    return take_ratio(survey, inquiry, json_object_get(member_get(facts, "signals"), name), error);
}

static gboolean ask_rest(Survey *survey, Inquiry *inquiry, GError **error)
{
    g_autofree char *path = g_strdup_printf("/repos/%s/commits?per_page=%d",
                                            github_repo_of(inquiry->entry), GITHUB_SIGNED_COMMITS);
    g_autoptr(NetResponse) response = github_fetch(survey, path, NULL, error);
    if (!response)
        return FALSE;
    gboolean is_empty = response->status == 409;
    g_autoptr(json_t) commits = is_empty ? json_array() : survey_read_json(response, error);
    g_autoptr(json_t) ratio = github_rest_signed_ratio(commits);
    return commits && take_ratio(survey, inquiry, ratio, error);
}

static void ask_together(Survey *survey, GPtrArray *inquiries)
{
    g_autoptr(GPtrArray) for_graphql = g_ptr_array_new();
    for (guint i = 0; i < inquiries->len; i++) {
        Inquiry *inquiry = inquiries->pdata[i];
        g_autoptr(GError) error = NULL;
        inquiry->answered_by = github_source.name;
        if (last_count_holds(survey, inquiry))
            inquiry_answer(inquiry, SIGNAL_SIGNED_RATIO,
                           json_incref(inquiry->entry->signals[SIGNAL_SIGNED_RATIO].value));
        else if (github_has_token())
            g_ptr_array_add(for_graphql, inquiry);
        else if (!ask_rest(survey, inquiry, &error))
            inquiry_fail(inquiry, error);
    }
    github_ask_in_batches(survey, for_graphql,
                          &(GraphqlBatches){BATCH_SIZE, TRUE, take_facts, ask_rest});
}

const Source github_signatures_source = {
    .name = "github_signatures",
    .service = "GitHub",
    .summary = N_("Signed commits"),
    .signals = SIGNAL_BIT(SIGNAL_SIGNED_RATIO),
    .question = question,
    .ask_together = ask_together,
    .keeps_memos = TRUE,
    .batch_size = 100,
    .after = SOURCES("github"),
};
