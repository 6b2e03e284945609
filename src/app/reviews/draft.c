#include "app/reviews/draft.h"

#include "app/reviews/versions.h"
#include "base/file.h"
#include "base/json_write.h"
#include "base/text.h"
#include "rules/battery/verification.h"
#include "rules/entry_document.h"
#include "rules/lifecycle.h"
#include "rules/reviews/known_checks.h"
#include "rules/reviews/review_axis.h"
#include "store/record_store.h"
#include "store/reviews/review_store.h"

#include <errno.h>

char *draft_path(const App *app, const char *entry_id)
{
    g_autofree char *escaped = g_uri_escape_string(entry_id, NULL, TRUE);
    g_autofree char *name = g_strconcat("drafts/", escaped, ".json", NULL);
    return app_path(app, name);
}

json_t *draft_gathered(App *app, const char *entry_id, GError **error)
{
    json_t *gathered = NULL;
    if (!draft_store_get(app->store, entry_id, &gathered, error) || gathered)
        return gathered;
    return fail_null(error, ERROR_NOT_FOUND,
                     "'%s' has no draft; start one with `assay review new %s`", entry_id, entry_id);
}

static json_t *agent_url(const Entry *entry)
{
    const char *homepage = entry_claim(entry, "homepage");
    return homepage ? json_text(homepage) : entry_repo_url(entry);
}

/* An interface that the entry does not claim is unknown, not absent. */
static json_t *agent_relevance(const Entry *entry)
{
    static const char *const interfaces[] = {"api", "cli", "mcp", "webhook", "sdk"};
    json_t *relevance = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(interfaces); i++) {
        g_autofree char *member = g_strconcat("has_", interfaces[i], NULL);
        gboolean is_claimed =
            json_list_has(member_get(entry->claims, "interfaces"), interfaces[i]) ||
            text_equal(entry_kind(entry), interfaces[i]);
        member_set(relevance, member, is_claimed ? json_true() : NULL);
    }
    member_set(relevance, "behavioral_testable", json_or_null(member_get(relevance, "has_mcp")));
    member_set(relevance, "agent_friendly_score", NULL);
    member_set_text(relevance, "agent_integration_path", entry_claim(entry, "endpoint"));
    return relevance;
}

static json_t *red_flags(const Entry *entry)
{
    g_autoptr(json_t) warnings = lifecycle_warnings(entry);
    json_t *flags = json_array();
    for (size_t i = 0; i < json_array_size(warnings); i++)
        json_array_append(flags, member_get(json_array_get(warnings, i), "title"));
    return flags;
}

static json_t *new_draft(const Entry *entry, const json_t *battery_run)
{
    json_t *draft = json_object();
    member_set_text(draft, "slug", entry->id);
    member_set_text(draft, "name", entry_name(entry));
    member_set(draft, "agent_url", agent_url(entry));
    member_set_text(draft, "category", entry_claim(entry, "category"));
    member_set(draft, "score", NULL);
    member_set(draft, "confidence", NULL);
    member_set(draft, "hlido_opinion", json_pack("{s:s, s:s}", "headline", "", "body", ""));
    member_set_text(draft, "tier_rationale", "");
    member_set(draft, "what_it_does_well", json_array());
    member_set(draft, "what_it_fails_at", json_array());
    member_set(draft, "best_for", json_array());
    member_set(draft, "not_recommended_for", json_array());
    member_set(draft, "red_flags", red_flags(entry));
    member_set(draft, "compared_to", json_array());
    member_set(draft, "checklist", checks_from_battery(battery_run));
    member_set(draft, "agent_relevance", agent_relevance(entry));
    member_set(draft, "staleness_after", NULL);
    member_set(draft, "next_review_due_at", NULL);
    return draft;
}

/* The reviewer's own checks come back untested, and the verdict is left to be written afresh. */
static void carry_over(json_t *draft, const json_t *earlier)
{
    members_copy(draft, earlier, "what_it_does_well", "what_it_fails_at", "best_for",
                 "not_recommended_for", "compared_to", "agent_relevance");

    const json_t *checklist = member_get(earlier, "checklist");
    for (size_t i = 0; i < json_array_size(checklist); i++) {
        const json_t *check = json_array_get(checklist, i);
        if (!member_get(check, "source"))
            json_array_append_new(member_get(draft, "checklist"),
                                  check_new(member_text(check, "id"), NULL,
                                            member_is_true(check, "required"), INSTANT_UNKNOWN));
    }
}

static gboolean carry_over_own_review(App *app, const Entry *entry, json_t *draft, GError **error)
{
    const CurrentReview *review = entry_review(entry);
    if (!review || review->is_imported)
        return TRUE;
    g_autoptr(json_t) earlier = review_scorecard(app, review->stored, error);
    if (earlier)
        carry_over(draft, earlier);
    return earlier != NULL;
}

static gboolean write_draft(const char *path, const json_t *draft, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return fail(error, ERROR_UNAVAILABLE, "cannot make %s: %s", folder, g_strerror(errno));
    g_autoptr(GString) text = g_string_new(NULL);
    json_append(text, draft, JSON_STYLE_PRETTY);
    g_string_append_c(text, '\n');
    return file_replace(path, text->str, (gssize)text->len, 0600, error);
}

json_t *draft_start(App *app, const Entry *entry, gboolean start_over, GError **error)
{
    g_autofree char *path = draft_path(app, entry->id);
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(json_t) gathered = NULL;
    if (!transaction || !draft_store_get(app->store, entry->id, &gathered, error))
        return NULL;
    if (!start_over && g_file_test(path, G_FILE_TEST_EXISTS))
        return fail_null(error, ERROR_CONFLICT,
                         "'%s' already has a draft, %s; --start-over discards it", entry->id, path);

    g_autoptr(GPtrArray) runs =
        record_latest_rows(app->store, entry->id, TOPIC_BATTERY, RECORD_END, 1, error);
    if (!runs)
        return NULL;
    /* If only the file was lost, what was gathered stays. */
    g_autoptr(json_t) empty = json_pack("{s:[], s:[]}", "evidence", "task_checks");
    g_autoptr(json_t) draft =
        new_draft(entry, runs->len > 0 ? ((Row *)runs->pdata[0])->body : NULL);
    return carry_over_own_review(app, entry, draft, error) &&
                   draft_store_put(app->store, entry->id,
                                   gathered && !start_over ? gathered : empty, error) &&
                   write_draft(path, draft, error) && transaction_commit(transaction, error)
               ? g_steal_pointer(&draft)
               : NULL;
}
