#include "app/jobs/planner.h"

#include "app/jobs/clock_watch.h"
#include "app/jobs/plan_marks.h"
#include "base/clock.h"
#include "base/text.h"
#include "store/entry_query.h"
#include "store/entry_store.h"
#include "store/jobs/job_store.h"
#include "store/jobs/job_tally.h"
#include "store/record_store.h"

enum {
    CHANGES_IN_TRANSACTION = 5000,
    PLAN_DIGITS = 16,
    MOST_UNMARKED_ROWS = 1000,
};

typedef struct {
    const char *kind;
    char *subject;
    char *plan; /* NULL drops the job */
    Instant due;
    gint64 place;
} Change;

/* Changes are gathered first, so that a pass which finds none never holds up a writer. */
struct JobPlan {
    const Planner *planner;
    GArray *changes; /* of Change */
    const char *kind;
    json_t *unclaimed;  /* the plans of that kind's jobs which `plan` has not named yet */
    const Entry *entry; /* the one being planned, if any */
    Instant now;        /* one for the whole pass, so that only their places order its jobs */
};

static void change_clear(gpointer data)
{
    Change *change = data;
    g_free(change->subject);
    g_free(change->plan);
}

static GArray *changes_new(void)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(Change));
    g_array_set_clear_func(changes, change_clear);
    return changes;
}

static gboolean write_change(Store *store, const Change *change, json_t *growths, GError **error)
{
    gint64 growth = member_integer(growths, change->kind, 0);
    gboolean written = change->plan
                           ? job_store_put(store, change->kind, change->subject, change->plan,
                                           change->due, change->place, &growth, error)
                           : job_store_drop(store, change->kind, change->subject, &growth, error);
    member_set(growths, change->kind, json_integer(growth));
    return written;
}

static gboolean write_changes(const JobPlan *plan, GError **error)
{
    if (plan->changes->len == 0)
        return TRUE;
    App *app = plan->planner->app;
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    if (!transaction || !plan_marks_void_others(app, error))
        return FALSE;
    g_autoptr(json_t) growths = json_object();
    for (guint i = 0; i < plan->changes->len; i++)
        if (!write_change(app->store, &g_array_index(plan->changes, Change, i), growths, error))
            return FALSE;
    const char *kind;
    json_t *growth;
    json_object_foreach(growths, kind, growth) {
        if (!job_count_add(app->store, kind, json_integer_value(growth), error))
            return FALSE;
    }
    g_array_set_size(plan->changes, 0);
    return transaction_commit(transaction, error);
}

/* What an operator's roster named and nothing is known of comes first, in the roster's order, and
 * then the rest by stars. A quota may leave hours between the first and the last. */
static gint64 place_in_queue(const Entry *entry)
{
    const json_t *stars = entry->signals[SIGNAL_STARS].value;
    if (stars)
        return -MIN((gint64)json_integer_value(stars), G_MAXINT32);
    gboolean is_chosen = entry->admitted == ADMITTED_BY_IMPORT && !entry_claim(entry, "identity");
    return is_chosen ? G_MININT64 / 2 + entry->first_row : 0;
}

static void note_wish(JobPlan *plan, const char *kind, const char *subject, const JobWish *wish,
                      const char *stored_plan)
{
    g_autofree char *text =
        g_strdup_printf("%" G_GINT64_FORMAT " %s", wish->due, wish->input ? wish->input : "");
    Digest digest = digest_text(text);
    digest.hex[PLAN_DIGITS] = '\0';
    if (text_equal(stored_plan, digest.hex))
        return;
    plan->now = plan->now ? plan->now : clock_now();
    Change change = {kind, g_strdup(subject), g_strdup(digest.hex),
                     CLAMP(wish->due, plan->now, JOB_NEVER),
                     plan->entry ? place_in_queue(plan->entry) : 0};
    g_array_append_val(plan->changes, change);
}

static void note_unwanted(JobPlan *plan, const char *kind, const char *subject)
{
    Change change = {kind, g_strdup(subject)};
    g_array_append_val(plan->changes, change);
}

/* A periodic job that would wait longer than its period counts from a date of a wrong clock. */
static void distrust_far_wish(const JobKind *kind, const Settings *settings, JobWish *wish)
{
    gint64 period = wish->due > 0 ? job_kind_period(kind, settings) : 0;
    if (period > 0 && wish->due < JOB_NEVER &&
        wish->due > clock_now() + period + CLOCK_TOLERANCE_SECONDS)
        wish->due = 0;
}

static gboolean plan_entry(Entry *entry, gpointer data, GError **error)
{
    JobPlan *plan = data;
    const App *app = plan->planner->app;
    g_autoptr(json_t) stored = job_store_plans_of_subject(app->store, entry->id, error);
    if (!stored)
        return FALSE;
    plan->entry = entry;
    for (const JobKind *const *each = plan->planner->kinds; *each; each++) {
        const JobKind *kind = *each;
        if (!job_kind_is_by_entry(kind))
            continue;
        JobWish wish = {0};
        gboolean is_wanted = job_kind_wants(kind, entry, app->settings, &wish);
        distrust_far_wish(kind, app->settings, &wish);
        if (is_wanted)
            note_wish(plan, kind->name, entry->id, &wish, member_text(stored, kind->name));
        else if (member_get(stored, kind->name))
            note_unwanted(plan, kind->name, entry->id);
        g_free(wish.input);
    }
    return plan->changes->len < CHANGES_IN_TRANSACTION || write_changes(plan, error);
}

static gboolean plan_unless_stopped(Entry *entry, gpointer data, GError **error)
{
    const JobPlan *plan = data;
    return !g_cancellable_set_error_if_cancelled(plan->planner->stop, error) &&
           plan_entry(entry, data, error);
}

/* The mark goes with the last changes. Without any, it is moved only now and then. */
static gboolean finish_pass(Planner *planner, const JobPlan *plan, gint64 head, GError **error)
{
    if (plan->changes->len == 0 && planner->marked_row > 0 &&
        head - planner->marked_row < MOST_UNMARKED_ROWS)
        return TRUE;
    g_autoptr(Transaction) transaction = store_begin_write(planner->app->store, error);
    if (!transaction || !write_changes(plan, error) ||
        !plan_marks_set(planner->app, planner->kinds, head, error) ||
        !transaction_commit(transaction, error))
        return FALSE;
    planner->marked_row = head;
    return TRUE;
}

gboolean planner_follow_entries(Planner *planner, GError **error)
{
    if (planner->planned_row == 0) {
        if (!plan_marks_get(planner->app, planner->kinds, &planner->marked_row, error))
            return FALSE;
        planner->planned_row = planner->marked_row;
    }
    gint64 head = 0;
    if (!record_head(planner->app->store, &head, error))
        return FALSE;
    if (head == planner->planned_row)
        return TRUE;

    g_autoptr(GArray) changes = changes_new();
    JobPlan plan = {planner, changes};
    const EntryQuery changed = {
        .include_private = TRUE, .changed_after_row = planner->planned_row, .sort = SORT_ID};
    g_autoptr(GError) cause = NULL;
    if (entry_query_each(planner->app->store, &changed, plan_unless_stopped, &plan, &cause) &&
        finish_pass(planner, &plan, head, &cause))
        planner->planned_row = head;
    if (!cause || g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
}

gboolean planner_plan_entries(Planner *planner, const char *const *ids, GError **error)
{
    g_autoptr(GArray) changes = changes_new();
    JobPlan plan = {planner, changes};
    for (; *ids; ids++) {
        g_autoptr(Entry) entry = NULL;
        if (!entry_store_get(planner->app->store, *ids, &entry, error) ||
            (entry && !plan_entry(entry, &plan, error)))
            return FALSE;
    }
    return write_changes(&plan, error);
}

gboolean planner_drop(Planner *planner, const JobKind *kind, const char *subject, GError **error)
{
    g_autoptr(GArray) changes = changes_new();
    JobPlan plan = {planner, changes};
    note_unwanted(&plan, kind->name, subject);
    return write_changes(&plan, error);
}

void job_plan_add(JobPlan *plan, const char *subject, JobWish wish)
{
    note_wish(plan, plan->kind, subject, &wish, member_text(plan->unclaimed, subject));
    json_object_del(plan->unclaimed, subject);
    g_free(wish.input);
}

static gboolean ask_kind(const Planner *planner, const JobKind *kind, GError **error)
{
    g_autoptr(json_t) stored = job_store_plans_of_kind(planner->app->store, kind->name, error);
    g_autoptr(GArray) changes = changes_new();
    JobPlan plan = {planner, changes, kind->name, stored};
    if (!stored || !kind->plan(planner->app, &plan, error))
        return FALSE;
    for (void *at = json_object_iter(stored); at; at = json_object_iter_next(stored, at))
        note_unwanted(&plan, kind->name, json_object_iter_key(at));
    return write_changes(&plan, error);
}

gboolean planner_ask_kinds(Planner *planner, GError **error)
{
    for (const JobKind *const *kind = planner->kinds; *kind; kind++) {
        g_autoptr(GError) cause = NULL;
        if (!(*kind)->plan || ask_kind(planner, *kind, &cause))
            continue;
        if (error_code(cause) == ERROR_UNAVAILABLE) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        }
        /* A mistake in one kind's settings must not stop the others. */
        app_notice(planner->app, "%s: cannot plan: %s", (*kind)->name, cause->message);
    }
    return TRUE;
}

gint64 job_kind_period(const JobKind *kind, const Settings *settings)
{
    if (!kind->period_setting)
        return kind->period_seconds;
    return (gint64)(settings_number(settings, kind->period_setting) * HOUR_SECONDS);
}
