/* The review commands that only read. */
#include "app/find.h"
#include "app/reviews/draft.h"
#include "app/reviews/versions.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/reviews/print_scorecard.h"
#include "rules/reviews/review_axis.h"
#include "rules/reviews/scorecard.h"
#include "view/reviews/review_list.h"

enum {
    LIST_LIMIT = 100,
};

static ExitStatus show_draft(const Invocation *call, const Entry *entry, GError **error)
{
    g_autoptr(json_t) scorecard = draft_scorecard(call->app, entry, error);
    if (!scorecard)
        return EXIT_WITH_ERROR;
    if (call->json)
        print_json(scorecard);
    else
        print_scorecard(scorecard);
    g_autoptr(json_t) gaps = scorecard_gaps(scorecard);
    for (size_t i = 0; i < json_array_size(gaps); i++)
        app_notice(call->app, "still to do: %s", json_string_value(json_array_get(gaps, i)));
    return EXIT_DONE;
}

static ExitStatus run_show(Invocation *call, GError **error)
{
    gint64 number = REVIEW_CURRENT;
    g_autoptr(Entry) entry = find_entry(call->app, call->arguments[0], error);
    if (!entry || !review_version_parse(call->arguments[1], &number, error))
        return EXIT_WITH_ERROR;
    if (option_flag(call, "draft"))
        return show_draft(call, entry, error);

    g_autofree char *draft = draft_path(call->app, entry->id);
    if (g_file_test(draft, G_FILE_TEST_EXISTS))
        app_notice(call->app, "a draft is under way, which --draft shows");
    g_autoptr(json_t) version = review_version(call->app, entry, number, error);
    g_autoptr(json_t) scorecard = version ? review_scorecard(call->app, version, error) : NULL;
    if (!scorecard)
        return EXIT_WITH_ERROR;
    if (call->json) {
        print_json(scorecard);
        return EXIT_DONE;
    }
    if (review_is_stale(version, app_now(call->app)))
        print_line("This review has been stale since %s.",
                   instant_date(member_instant(version, "stale_at")).text);
    print_scorecard(scorecard);
    return EXIT_DONE;
}

static const Option show_options[] = {
    {"draft", NULL, "Show the draft as it would be published, and what it still lacks"},
    {0},
};

const Command review_show_command = {
    .name = "review show",
    .group = GROUP_REVIEW,
    .data = DATA_READ,
    .usage = "SLUG [VERSION]",
    .min_arguments = 1,
    .max_arguments = 2,
    .summary = "Show an entry's scorecard, or an earlier version of it",
    .options = show_options,
    .run = run_show,
};

static void cell_date(Table *table, const json_t *object, const char *key)
{
    table_cell(table, instant_date(member_instant(object, key)).text);
}

static ExitStatus run_versions(Invocation *call, GError **error)
{
    g_autoptr(Entry) entry = find_entry(call->app, call->arguments[0], error);
    g_autoptr(json_t) versions = entry ? review_versions(call->app, entry, NULL, error) : NULL;
    if (!versions)
        return EXIT_WITH_ERROR;
    g_autoptr(json_t) result = json_pack("{s:[]}", "versions");
    g_autoptr(Table) table = table_new(">VERSION|>ROW|>SCORE|TIER|REVIEWED|PUBLISHER|CURRENT");
    for (size_t i = 0; i < json_array_size(versions); i++) {
        json_t *version = review_version_summary(entry, json_array_get(versions, i));
        member_set(version, "row", json_or_null(member_get(json_array_get(versions, i), "row")));
        json_array_append_new(member_get(result, "versions"), version);
        table_cell_printf(table, "%.0f", member_number(version, "version", 0));
        table_cell_printf(table, "%.0f", member_number(version, "row", 0));
        table_cell_printf(table, "%g", member_number(version, "score", 0));
        table_cell(table, member_text(version, "tier"));
        cell_date(table, version, "reviewed_at");
        table_cell(table, member_text(version, "publisher"));
        table_cell(table, member_is_true(version, "current") ? "yes" : "");
    }
    if (call->json)
        print_json(result);
    else
        table_print(table);
    return EXIT_DONE;
}

const Command review_versions_command = {
    .name = "review versions",
    .group = GROUP_REVIEW,
    .data = DATA_READ,
    .usage = "SLUG",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "List the versions of an entry's review",
    .details = "`assay retract ROW` withdraws one, and revokes its attestation.",
    .run = run_versions,
};

static void print_reviews(const json_t *reviews, const char *if_none)
{
    g_autoptr(Table) table = table_new("SLUG|>SCORE|TIER|CONFIDENCE|STATE|DUE|PUBLISHER");
    for (size_t i = 0; i < json_array_size(reviews); i++) {
        const json_t *review = json_array_get(reviews, i);
        table_cell(table, member_text(review, "slug"));
        table_cell_printf(table, "%g", member_number(review, "score", 0));
        table_cell(table, member_text(review, "tier"));
        table_cell(table, member_text(review, "confidence"));
        table_cell(table, member_is_true(review, "stale") ? "stale" : "fresh");
        cell_date(table, review, "due_at");
        table_cell(table, member_text(review, "publisher"));
    }
    if (json_array_size(reviews) > 0)
        table_print(table);
    else
        print_line("%s", if_none);
}

/* {reviews, truncated} */
static json_t *first_reviews(const Invocation *call, ReviewQuery *query, GError **error)
{
    gint64 limit = LIST_LIMIT;
    if (!option_integer(call, "limit", 1, 100000, &limit, error))
        return NULL;
    query->now = app_now(call->app);
    query->limit = (int)limit + 1;
    json_t *reviews = review_list(call->app, query, error);
    if (!reviews)
        return NULL;
    gboolean is_truncated = json_array_remove(reviews, (size_t)limit) == 0;
    if (is_truncated)
        app_notice(call->app, "there are more; --limit shows them");
    return json_pack("{s:o, s:b}", "reviews", reviews, "truncated", is_truncated);
}

static ExitStatus run_list(Invocation *call, GError **error)
{
    ReviewQuery query = {.include_private = option_flag(call, "all")};
    g_autoptr(json_t) result = first_reviews(call, &query, error);
    if (!result)
        return EXIT_WITH_ERROR;
    if (call->json)
        print_json(result);
    else
        print_reviews(member_get(result, "reviews"), "There are no reviews.");
    return EXIT_DONE;
}

static const Option list_options[] = {
    {"all", NULL, "Add the reviews of entries that are not public"},
    {"limit", "N", "How many to list (default: 100)"},
    {0},
};

const Command review_list_command = {
    .name = "review list",
    .group = GROUP_REVIEW,
    .data = DATA_READ,
    .summary = "List reviews by score, with the stale ones last",
    .options = list_options,
    .run = run_list,
};

static ExitStatus run_queue(Invocation *call, GError **error)
{
    gint64 days = REVIEW_QUEUE_DAYS;
    if (!option_integer(call, "days", 0, 36500, &days, error))
        return EXIT_WITH_ERROR;
    ReviewQuery query = {.by_due_date = TRUE, .due_by = app_now(call->app) + days * DAY_SECONDS};
    g_autoptr(json_t) result = first_reviews(call, &query, error);
    json_t *drafts = result ? draft_store_list(call->app->store, error) : NULL;
    if (!drafts)
        return EXIT_WITH_ERROR;
    member_set(result, "drafts", drafts);
    if (call->json) {
        print_json(result);
        return EXIT_DONE;
    }
    print_reviews(member_get(result, "reviews"), "No review is due.");
    g_autofree char *ids = json_list_join(drafts, ", ");
    if (*ids)
        print_line("Drafts under way: %s", ids);
    return EXIT_DONE;
}

static const Option queue_options[] = {
    {"days", "N", "How far to look ahead (default: 14)"},
    {"limit", "N", "How many to list (default: 100)"},
    {0},
};

const Command review_queue_command = {
    .name = "review queue",
    .group = GROUP_REVIEW,
    .data = DATA_READ,
    .summary = "List the reviews that are due, the most overdue first, and the drafts under way",
    .options = queue_options,
    .run = run_queue,
};
