/* The tools that read one entry's evidence. */
#include "app/reviews/versions.h"
#include "mcp/brief.h"
#include "mcp/tool_runs.h"
#include "view/history.h"

enum {
    DEFAULT_ROWS = 10
};

static LookupMatch *find_public(App *app, const Policy *policy, const json_t *arguments,
                                GError **error)
{
    RuleContext context = app_rule_context(app);
    g_autoptr(LookupMatch) match =
        lookup_find(app->store, member_text(arguments, "target"), NULL, policy, &context, error);
    if (match && !match->entry)
        return fail_null(error, ERROR_NOT_FOUND, "no public entry matches that target");
    return g_steal_pointer(&match);
}

static void copy_members(json_t *to, const json_t *from, const char *const *keys)
{
    for (; *keys; keys++)
        member_set(to, *keys, json_or_null(member_get(from, *keys)));
}

static json_t *brief_review(App *app, const Entry *entry, const json_t *review, GError **error)
{
    static const char *const figures[] = {"score", "tier",     "reviewed_at",
                                          "stale", "imported", NULL};
    static const char *const lists[] = {"what_it_does_well", "what_it_fails_at", "red_flags"};
    g_autoptr(json_t) version = review_version(app, entry, REVIEW_CURRENT, error);
    g_autoptr(json_t) scorecard = version ? review_scorecard(app, version, error) : NULL;
    if (!scorecard)
        return NULL;
    json_t *texts =
        json_pack("{s:o, s:o}", "publisher", untrusted_text(member_text(review, "publisher")),
                  "headline", untrusted_text(member_text(review, "headline")));
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        member_set(texts, lists[i], untrusted_list(member_get(scorecard, lists[i])));

    g_autofree char *url = app_entry_url(app, "/data/scorecards/", entry->id, ".json");
    json_t *brief = json_object();
    copy_members(brief, review, figures);
    member_set_text(brief, "url", url);
    member_set(brief, "untrusted", texts);
    return brief;
}

json_t *tool_get_scorecard(App *app, const Policy *policy, const json_t *arguments, GError **error)
{
    g_autoptr(LookupMatch) match = find_public(app, policy, arguments, error);
    if (!match)
        return NULL;
    RuleContext context = app_rule_context(app);
    const json_t *entry = match->document;
    const json_t *review = member_get(entry, "review");
    json_t *reviewed = review ? brief_review(app, match->entry, review, error) : json_null();
    if (!reviewed)
        return NULL;
    g_autoptr(json_t) ruling = public_ruling(policy, entry, context.now);
    json_t *result = brief_entry(entry, ruling);
    const json_t *trust = member_get(entry, "trust");
    member_set(result, "trust_ceiling", json_or_null(member_get(trust, "ceiling")));
    member_set(result, "trust_breakdown", json_or_null(member_get(trust, "breakdown")));
    member_set(result, "review", reviewed);
    return with_notice(result);
}

/* A summary may quote a claim, so each counts as a third party's text. */
static json_t *brief_row(const json_t *row)
{
    static const char *const kept[] = {"row", "at", "topic", NULL};
    const json_t *events = member_get(row, "events");
    g_autoptr(json_t) summaries = json_array();
    for (size_t i = 0; i < json_array_size(events); i++)
        json_array_append(summaries, member_get(json_array_get(events, i), "summary"));
    json_t *brief = json_object();
    copy_members(brief, row, kept);
    member_set(brief, "untrusted",
               json_pack("{s:o, s:o}", "summary", untrusted_text(member_text(row, "summary")),
                         "events", untrusted_list(summaries)));
    return brief;
}

json_t *tool_get_history(App *app, const Policy *policy, const json_t *arguments, GError **error)
{
    g_autoptr(LookupMatch) match = find_public(app, policy, arguments, error);
    HistoryPage wanted = {AUDIENCE_PUBLIC,
                          (gint64)member_number(arguments, "before", (double)G_MAXINT64 / 2),
                          (size_t)member_number(arguments, "limit", DEFAULT_ROWS)};
    gboolean has_more;
    g_autoptr(json_t) page =
        match ? history_page(app, match->entry, &wanted, &has_more, error) : NULL;
    if (!page)
        return NULL;
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(page); i++)
        json_array_append_new(rows, brief_row(json_array_get(page, i)));
    return with_notice(json_pack("{s:s, s:o, s:b}", "id", match->entry->id, "history", rows,
                                 "has_more", has_more));
}
