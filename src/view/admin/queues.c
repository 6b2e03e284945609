#include "view/admin/queues.h"

#include "app/admin/disputes.h"
#include "app/paging.h"
#include "app/proposals.h"
#include "app/submissions/updates.h"
#include "base/text.h"
#include "base/translatable.h"
#include "rules/identity.h"
#include "rules/lifecycle.h"
#include "store/admin/update_store.h"
#include "view/admin/entries.h"
#include "view/admin/reviews.h"
#include "view/company/queues.h"
#include "view/reviews/review_list.h"

#include <string.h>

/* What is hidden or withdrawn waits for nobody. */
static EntryQuery entries_waiting(const Queue *queue)
{
    gboolean is_private = !state_is_public(queue->state);
    return (EntryQuery){.include_private = is_private,
                        .key = is_private ? KEY_AWAITS_LISTING : NULL,
                        .states = STATE_BIT(queue->state)};
}

static gboolean count_entries(App *app, const Queue *queue, gint64 *count, GError **error)
{
    EntryQuery query = entries_waiting(queue);
    return entry_query_count(app->store, &query, count, error);
}

static json_t *page_entries(App *app, const Queue *queue, const char *cursor, int limit,
                            GError **error)
{
    EntryQuery query = entries_waiting(queue);
    query.cursor = cursor;
    query.limit = limit;
    return admin_entries(app, query, "items", error);
}

/* These two take `list`, which is NULL after an error. */
static gboolean count_list(json_t *list, gint64 *count)
{
    g_autoptr(json_t) owned = list;
    *count = (gint64)json_array_size(owned);
    return owned != NULL;
}

static json_t *page_of(json_t *list, int limit, const char *key)
{
    g_autoptr(json_t) owned = list;
    return owned ? paging_cut("items", owned, limit, key) : NULL;
}

/* The same, for a whole list in order of `key`. */
static json_t *page_after(json_t *list, const char *cursor, int limit, const char *key)
{
    g_autoptr(json_t) owned = list;
    json_t *rest = owned ? json_array() : NULL;
    for (size_t i = 0; i < json_array_size(owned); i++)
        if (!cursor || strcmp(member_text(json_array_get(owned, i), key), cursor) > 0)
            json_array_append(rest, json_array_get(owned, i));
    return page_of(rest, limit, key);
}

static gboolean count_proposals(App *app, G_GNUC_UNUSED const Queue *queue, gint64 *count,
                                GError **error)
{
    return count_list(proposals_list(app, error), count);
}

static json_t *page_proposals(App *app, G_GNUC_UNUSED const Queue *queue, const char *cursor,
                              int limit, GError **error)
{
    return page_after(proposals_list(app, error), cursor, limit, "id");
}

static gboolean count_updates(App *app, G_GNUC_UNUSED const Queue *queue, gint64 *count,
                              GError **error)
{
    return update_store_count(app->store, count, error);
}

static json_t *page_updates(App *app, G_GNUC_UNUSED const Queue *queue, const char *cursor,
                            int limit, GError **error)
{
    gint64 after = 0;
    return paging_read_number(cursor, &after, error)
               ? page_of(updates_list(app, after, limit + 1, error), limit, "number")
               : NULL;
}

static gboolean count_disputes(App *app, G_GNUC_UNUSED const Queue *queue, gint64 *count,
                               GError **error)
{
    return dispute_store_count_open(app->store, NULL, count, error);
}

static json_t *page_disputes(App *app, G_GNUC_UNUSED const Queue *queue, const char *cursor,
                             int limit, GError **error)
{
    gint64 after = 0;
    return paging_read_number(cursor, &after, error)
               ? page_of(disputes_list(app, FALSE, after, limit + 1, error), limit, "number")
               : NULL;
}

static gboolean count_probes(App *app, G_GNUC_UNUSED const Queue *queue, gint64 *count,
                             GError **error)
{
    return count_list(admin_unsettled_probes(app, error), count);
}

static json_t *page_probes(App *app, G_GNUC_UNUSED const Queue *queue, const char *cursor,
                           int limit, GError **error)
{
    return page_after(admin_unsettled_probes(app, error), cursor, limit, "key");
}

static ReviewQuery due_reviews(const App *app)
{
    Instant now = app_now(app);
    return (ReviewQuery){now, .by_due_date = TRUE, .due_by = now + REVIEW_QUEUE_DAYS * DAY_SECONDS};
}

static gboolean count_reviews(App *app, G_GNUC_UNUSED const Queue *queue, gint64 *count,
                              GError **error)
{
    return review_store_count_due(app->store, due_reviews(app).due_by, count, error);
}

static json_t *page_reviews(App *app, G_GNUC_UNUSED const Queue *queue, const char *cursor,
                            int limit, GError **error)
{
    ReviewQuery query = due_reviews(app);
    query.limit = limit + 1;
    json_t *reviews =
        paging_read_offset(cursor, &query.offset, error) ? review_list(app, &query, error) : NULL;
    size_t i;
    json_t *review;
    json_array_foreach(reviews, i, review) {
        member_set_text(review, "id", member_text(review, "slug"));
        member_set(review, "place", json_integer(query.offset + (gint64)i + 1));
    }
    return page_of(reviews, limit, "place");
}

static gboolean count_drafts(App *app, G_GNUC_UNUSED const Queue *queue, gint64 *count,
                             GError **error)
{
    return count_list(admin_drafted_ids(app, error), count);
}

static json_t *page_drafts(App *app, G_GNUC_UNUSED const Queue *queue, const char *cursor,
                           int limit, GError **error)
{
    return page_after(admin_drafts(app, error), cursor, limit, "id");
}

const Queue queues[] = {
    {"requests", N_("Requests"), N_("What staff ask to use, with what an inspection found."),
     N_("Requests come from the site and from the gate's advice."), "console-request",
     requests_count, requests_page},
    {"outdated", N_("Outdated"),
     N_("Allowed things with a new version, other tools or new evidence against them."),
     N_("Every allowance still covers what would run."), "console-assessment", outdated_count,
     outdated_page},
    {"candidates", N_("Candidates"),
     N_("Entries that ask to be listed. Listing one affirms that it meets the eligibility rules."),
     N_("Candidates come from submissions, listing requests and discovered entries."),
     "console-brief", count_entries, page_entries, STATE_CANDIDATE},
    {"updates", N_("Updates"), N_("What publishers want to change in their listings."),
     N_("Updates are held when submissions.admit is review."), "console-update", count_updates,
     page_updates},
    {"disputes", N_("Disputes"),
     N_("What people say is wrong. Settling a dispute answers its sender and changes no entry."),
     N_("Anyone can open a dispute from an entry's page."), "console-dispute", count_disputes,
     page_disputes},
    {"proposals", N_("Proposals"),
     N_("Entries that the evidence says should be legacy or delisted."),
     N_("A proposal appears when a repository goes quiet, is archived or disappears."),
     "console-proposal", count_proposals, page_proposals},
    {"warnings", N_("Warnings"),
     N_("Listed entries that break an eligibility rule. Only new evidence clears a warning."),
     N_("No listed entry is known to break a rule."), "console-brief", count_entries, page_entries,
     STATE_WARNING},
    {"probes", N_("Probe verdicts"),
     N_("Breaches and uncertain verdicts. Each holds back its review until you rule on it."),
     N_("Verdicts come from `assay review probe`."), "console-probe", count_probes, page_probes},
    {"reviews", N_("Reviews due"), N_("Reviews that are overdue, or due within two weeks."),
     N_("A review comes here as its next date nears."), "console-review", count_reviews,
     page_reviews},
    {"drafts", N_("Drafts"), N_("Reviews under way, and what each still lacks."),
     N_("Start a draft with `assay review new`."), "console-draft", count_drafts, page_drafts},
    {"discovered", N_("Discovered"), N_("Entries that were found, and not yet looked at."),
     N_("Find entries with `assay discover`."), "console-brief", count_entries, page_entries,
     STATE_DISCOVERED},
    {0},
};

const Queue *queue_find(const char *name, GError **error)
{
    for (const Queue *queue = queues; queue->name; queue++)
        if (text_equal(queue->name, name))
            return queue;
    return fail_null(error, ERROR_NOT_FOUND, N_("there is no such queue"));
}

json_t *queues_overview(App *app, GError **error)
{
    g_autoptr(json_t) overview = json_array();
    for (const Queue *queue = queues; queue->name; queue++) {
        gint64 count = 0;
        if (!queue->count(app, queue, &count, error))
            return NULL;
        json_array_append_new(overview, json_pack("{s:s, s:s, s:s, s:I}", "name", queue->name,
                                                  "title", queue->title, "summary", queue->summary,
                                                  "count", (json_int_t)count));
    }
    return g_steal_pointer(&overview);
}
