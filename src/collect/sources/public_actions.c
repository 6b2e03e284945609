/* The marks that an agent leaves in other people's repositories, counted by GitHub's search. */
#include "base/json_write.h"
#include "collect/sources/github_api.h"
#include "collect/sources/github_repos.h"
#include "formats/sources/values.h"
#include "rules/sources/backlink.h"

#include <string.h>

/* A deleted repository cannot be named in a search. */
static const char *repo_to_leave_out(const Entry *entry)
{
    return json_is_false(entry->signals[SIGNAL_REPO_GONE].value) ? github_repo_of(entry) : NULL;
}

static char *question(const Entry *entry)
{
    const json_t *fingerprints = member_get(entry->claims, "fingerprints");
    if (json_array_size(fingerprints) == 0 || !entry_is_vouched_for(entry))
        return NULL;
    g_autofree char *text = json_write(fingerprints, JSON_STYLE_CANONICAL);
    g_autofree char *repo = github_repo_question(entry);
    return g_strconcat(text, repo, NULL);
}

static gboolean is_account(const json_t *fingerprint)
{
    const char *type = member_text(fingerprint, "type");
    return type && (strstr(type, "bot") || strstr(type, "account") || strstr(type, "author"));
}

static gboolean is_in_pull_requests(const json_t *fingerprint)
{
    const char *where = member_text(fingerprint, "search_endpoint");
    where = where ? where : member_text(fingerprint, "type");
    return where && (g_str_has_prefix(where, "pr") || g_str_has_prefix(where, "pull") ||
                     g_str_has_prefix(where, "issue"));
}

static char *search_path(const Survey *survey, const Entry *entry, const json_t *fingerprint)
{
    /* Inside quotes the pattern is only ever words, never a qualifier. */
    g_autofree char *pattern =
        g_strdelimit(g_strdup(member_text(fingerprint, "pattern")), "\"\\", ' ');
    gboolean in_pulls = is_in_pull_requests(fingerprint);
    g_autoptr(GString) query = g_string_new(NULL);
    if (is_account(fingerprint) && !in_pulls && strchr(pattern, '@'))
        g_string_printf(
            query, "author-email:%s",
            g_strcanon(pattern, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-[]@.+_", '-'));
    else if (is_account(fingerprint))
        g_string_printf(query, "author:%s",
                        g_strcanon(pattern, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-[]/", '-'));
    else
        g_string_printf(query, "\"%s\"%s", pattern, in_pulls ? " in:body" : "");
    g_string_append_printf(query, " %s:>%.10s",
                           in_pulls ? "is:pull-request created" : "committer-date",
                           instant_rfc3339(survey_window_start(survey)).text);
    /* A token's search also counts the private repositories that it can see. */
    g_string_append(query, " is:public");
    if (repo_to_leave_out(entry))
        g_string_append_printf(query, " -repo:%s", repo_to_leave_out(entry));
    g_autofree char *encoded = url_part(query->str);
    return g_strdup_printf("/search/%s?q=%s&per_page=1", in_pulls ? "issues" : "commits", encoded);
}

static gboolean ask(Survey *survey, Inquiry *inquiry, GError **error)
{
    const json_t *fingerprints = member_get(inquiry->entry->claims, "fingerprints");
    json_int_t total = 0;
    gboolean is_lower_bound = FALSE;
    inquiry->answered_by = github_source.name;
    for (size_t i = 0; i < json_array_size(fingerprints); i++) {
        g_autofree char *path =
            search_path(survey, inquiry->entry, json_array_get(fingerprints, i));
        g_autoptr(json_t) found = github_get(survey, path, error);
        if (!found)
            return FALSE;
        g_autoptr(json_t) count = value_count(member_get(found, "total_count"));
        if (!count)
            return survey_fail_shape(error);
        total += json_integer_value(count);
        is_lower_bound |= member_is_true(found, "incomplete_results");
    }
    double known = json_number_value(inquiry->entry->signals[SIGNAL_PUBLIC_ACTIONS].value);
    if (is_lower_bound && (total == 0 || (double)total < known))
        return survey_fail(error, SURVEY_FAILED, "the search timed out before it had counted all");
    inquiry_answer(inquiry, SIGNAL_PUBLIC_ACTIONS, json_integer(total));
    return TRUE;
}

const Source public_actions_source = {
    .name = "public_actions",
    .service = "GitHub",
    .summary = N_("Public actions, from fingerprints"),
    .signals = SIGNAL_BIT(SIGNAL_PUBLIC_ACTIONS),
    .question = question,
    .ask = ask,
    .batch_size = 10,
    .after = SOURCES("github"),
};
