#include "collect/sources/github_repos.h"

#include "collect/sources/github_api.h"
#include "formats/sources/github.h"
#include "record/repo.h"

/* Enough to halve a batch down to one repository and try its neighbours. Beyond that the fault is
 * not the batch's size. */
enum {
    MAX_OVERLOADS_IN_A_ROW = 8
};

const char *github_repo_of(const Entry *entry)
{
    const char *repo = entry_own_repo(entry);
    return repo && repo_is_on_github(repo) ? repo : NULL;
}

char *github_repo_question(const Entry *entry)
{
    const char *repo = github_repo_of(entry);
    const char *first = json_string_value(json_array_get(entry->former_repos, 0));
    return repo ? g_ascii_strdown(first ? first : repo, -1) : NULL;
}

static json_t *not_public(const char *reason)
{
    return json_pack("{sb ss}", "is_public", FALSE, "reason", reason);
}

/* A token may see a private repository, of which nothing is to be published. */
static json_t *public_part(json_t *facts)
{
    return member_is_true(facts, "is_public") ? json_incref(facts)
                                              : not_public("the repository is private or disabled");
}

#define GONE_REASON "the repository is private or deleted"

typedef struct {
    Survey *survey;
    const GraphqlBatches *how;
    guint overloads;
} Batching;

static json_t *send_batch(Batching *batching, Inquiry **inquiries, guint count, GError **error)
{
    if (batching->overloads >= MAX_OVERLOADS_IN_A_ROW)
        return survey_fail_null(error, SURVEY_FAILED,
                                "a timeout, HTTP 502 or 504, even to the smallest query");
    g_autofree const char **repos = g_new(const char *, count);
    for (guint i = 0; i < count; i++)
        repos[i] = github_repo_of(inquiries[i]->entry);
    g_autofree char *query = github_batch_query(repos, count, survey_window_start(batching->survey),
                                                batching->how->with_signatures);
    return github_graphql(batching->survey, query, error);
}

/* FALSE when the repository should be asked about again among fewer. */
static gboolean take_alias(Batching *batching, Inquiry *inquiry, const json_t *reply,
                           guint position, gboolean was_alone)
{
    g_autoptr(json_t) facts = NULL;
    g_autoptr(GError) error = NULL;
    AliasStatus status = github_batch_read(reply, position, &facts);
    if (status == ALIAS_TOO_HEAVY && !was_alone)
        return FALSE;
    if (status == ALIAS_ANSWERED || status == ALIAS_NOT_FOUND) {
        g_autoptr(json_t) shown = facts ? public_part(facts) : not_public(GONE_REASON);
        if (batching->how->take(batching->survey, inquiry, shown, &error))
            return TRUE;
    } else if (status == ALIAS_FORBIDDEN) {
        if (batching->how->ask_rest(batching->survey, inquiry, &error))
            return TRUE;
    } else {
        const char *message = github_batch_message(reply, position);
        g_autofree char *quote = message ? github_quote(message) : NULL;
        g_set_error(&error, SURVEY_ERROR, SURVEY_FAILED, "%s%s%s",
                    status == ALIAS_TOO_HEAVY
                        ? "GraphQL ran out of resources for this repository"
                        : "GraphQL gave an error, or no data, for this repository",
                    quote ? ": " : "", quote ? quote : "");
    }
    inquiry_fail(inquiry, error);
    return TRUE;
}

/* Returns the size of the largest batch that is worth trying next. */
static guint ask_batch(Batching *batching, Inquiry **inquiries, guint count)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) reply = send_batch(batching, inquiries, count, &error);
    gboolean is_overloaded = survey_error_is(error, SURVEY_OVERLOADED);
    batching->overloads = reply ? 0 : batching->overloads + (is_overloaded ? 1 : 0);

    g_autoptr(GPtrArray) again = g_ptr_array_new();
    for (guint i = 0; i < count; i++)
        if (reply ? !take_alias(batching, inquiries[i], reply, i, count == 1)
                  : is_overloaded && count > 1)
            g_ptr_array_add(again, inquiries[i]);
        else if (!reply)
            inquiry_fail(inquiries[i], error);

    guint half = (count + 1) / 2;
    for (guint start = 0; start < again->len; start += half)
        ask_batch(batching, (Inquiry **)again->pdata + start, MIN(half, again->len - start));
    return is_overloaded && count > 1 ? half : count;
}

void github_ask_in_batches(Survey *survey, GPtrArray *inquiries, const GraphqlBatches *how)
{
    Batching batching = {survey, how};
    guint size = how->size;
    for (guint start = 0, count = 0; start < inquiries->len; start += count) {
        count = MIN(size, inquiries->len - start);
        size = ask_batch(&batching, (Inquiry **)inquiries->pdata + start, count);
    }
}

static gboolean is_blocked(const NetResponse *response)
{
    if (response->status != 451 && response->status != 403)
        return FALSE;
    g_autoptr(json_t) body = json_parse(response->body->str, (gssize)response->body->len, NULL);
    return member_get(body, "block") != NULL;
}

json_t *github_reply_facts(const NetResponse *response, GError **error)
{
    if (is_blocked(response))
        return not_public("GitHub has blocked access to the repository");
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) body = survey_read_json(response, &cause);
    if (survey_error_is(cause, SURVEY_NOT_FOUND))
        return not_public(GONE_REASON);
    if (!body) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    g_autoptr(json_t) facts = github_rest_facts(body);
    if (!facts)
        survey_fail_shape(error);
    return facts ? public_part(facts) : NULL;
}

json_t *github_look_up(Survey *survey, const char *repo, GError **error)
{
    g_autofree char *path = g_strconcat("/repos/", repo, NULL);
    g_autoptr(NetResponse) response = github_fetch(survey, path, NULL, error);
    return response ? github_reply_facts(response, error) : NULL;
}
