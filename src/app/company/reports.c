#include "app/company/reports.h"

#include "app/admin/fields.h"
#include "app/jobs/job_kind.h"
#include "base/text.h"
#include "store/company/use_store.h"

enum {
    LONGEST_NAME = 200,
    LONGEST_TEXT = 1000,
};

Instant reports_since(const App *app)
{
    return app_now(app) - settings_integer(app->settings, "reports.days") * DAY_SECONDS;
}

static gboolean add_names(GArray *names, const char *text, GError **error)
{
    g_autoptr(LookupTarget) target = text ? lookup_target_parse(text, error) : NULL;
    g_autoptr(GArray) more = target ? namings_of_target(text, target) : NULL;
    namings_add_all(names, more);
    /* A block of a private package's bare name stops it too. */
    if (more)
        namings_add_namesakes(names, more);
    return target || !text;
}

/* Whatever sent it, no secret in an address is kept. */
static void strip_secrets(json_t *text)
{
    const char *given = json_string_value(text);
    g_autofree char *plain =
        given && !g_str_has_prefix(given, "pkg:") ? address_without_secrets(given) : NULL;
    if (plain)
        json_string_set(text, plain);
}

static gboolean take_item(App *app, gint64 report, gint64 *place, const json_t *given,
                          GError **error)
{
    static const Field fields[] = {
        {"name", .is_required = TRUE, .longest = LONGEST_TEXT},
        {"kind", .is_required = TRUE, .longest = LONGEST_NAME},
        {"files", .is_list = TRUE, .longest = LONGEST_TEXT},
        {"targets", .is_list = TRUE, .longest = LONGEST_TEXT},
        {"purl", .longest = LONGEST_TEXT},
        {"url", .longest = LONGEST_TEXT},
        {"digest", .longest = LONGEST_NAME},
        {0},
    };
    g_autoptr(json_t) item = json_is_object(given) ? fields_read(fields, given, error)
                                                   : fail_null(error, ERROR_INPUT, "not an object");
    if (!item)
        return FALSE;
    const json_t *targets = member_get(item, "targets"), *files = member_get(item, "files");
    g_autoptr(GArray) names = namings_new();
    strip_secrets(member_get(item, "url"));
    for (size_t i = 0; i < json_array_size(targets); i++) {
        strip_secrets(json_array_get(targets, i));
        if (!add_names(names, json_string_value(json_array_get(targets, i)), error))
            return FALSE;
    }
    UsedThing thing = {member_text(item, "kind"),   json_string_value(json_array_get(targets, 0)),
                       member_text(item, "purl"),   member_text(item, "url"),
                       member_text(item, "digest"), names};
    if (!thing.target)
        thing.target = thing.purl ? thing.purl : thing.url ? thing.url : thing.digest;
    if ((!targets && !add_names(names, thing.purl, error)) || !add_names(names, thing.url, error) ||
        !add_names(names, thing.digest, error))
        return FALSE;
    for (size_t i = 0; i < MAX(json_array_size(files), 1); i++)
        if (!use_store_add(app->store, report, (*place)++, &thing, member_text(item, "name"),
                           json_string_value(json_array_get(files, i)), error))
            return FALSE;
    return TRUE;
}

static json_t *read_head(const json_t *report, GError **error)
{
    static const Field fields[] = {{"name", .is_required = TRUE, .longest = LONGEST_NAME},
                                   {"reporter", .is_required = TRUE},
                                   {0}};
    const json_t *items = member_get(report, "items");
    if (!json_is_array(items) || json_array_size(items) > MOST_REPORT_ITEMS)
        return fail_null(error, ERROR_INPUT, "\"items\" must be a list of at most %s",
                         text_count(MOST_REPORT_ITEMS).text);
    g_autoptr(json_t) given = json_copy((json_t *)report);
    json_object_del(given, "items");
    g_autoptr(json_t) head = fields_read(fields, given, error);
    const char *kind = member_text(head, "reporter");
    if (head && !text_equal(kind, REPORTER_PROJECT) && !text_equal(kind, REPORTER_MACHINE))
        return fail_null(error, ERROR_INPUT, "\"reporter\" must be project or machine");
    return g_steal_pointer(&head);
}

static gboolean check_room(App *app, GError **error)
{
    gint64 count = 0, most = settings_integer(app->settings, "reports.limit");
    return use_store_count_reports(app->store, reports_since(app), &count, error) &&
           (count <= most ||
            fail(error, ERROR_CONFLICT, "this registry keeps at most %s reports (reports.limit)",
                 text_count(most).text));
}

json_t *report_take(App *app, const char *holder, const json_t *report, GError **error)
{
    g_autoptr(json_t) head = read_head(report, error);
    g_autoptr(Transaction) transaction = head ? store_begin_light_write(app->store, error) : NULL;
    UseReporter reporter = {member_text(head, "name"), member_text(head, "reporter"), holder};
    Instant now = app_now(app);
    gint64 number = 0, place = 0;
    if (!transaction || !use_store_begin_report(app->store, &reporter, now, &number, error) ||
        !check_room(app, error))
        return NULL;
    const json_t *items = member_get(report, "items");
    for (size_t i = 0; i < json_array_size(items); i++)
        if (!take_item(app, number, &place, json_array_get(items, i), error)) {
            g_prefix_error(error, "item %zu: ", i + 1);
            return NULL;
        }
    if (!use_store_end_report(app->store, number, error) || !transaction_commit(transaction, error))
        return NULL;
    member_set(head, "items", json_integer((json_int_t)json_array_size(items)));
    member_set(head, "expires_at",
               json_instant(now + settings_integer(app->settings, "reports.days") * DAY_SECONDS));
    return g_steal_pointer(&head);
}

/* There is no job until a report is old enough to go. */
static gboolean plan_expiry(App *app, JobPlan *plan, GError **error)
{
    gint64 all = 0, current = 0;
    if (!use_store_count_reports(app->store, 0, &all, error) ||
        !use_store_count_reports(app->store, reports_since(app), &current, error))
        return FALSE;
    if (all > current)
        job_plan_add(plan, "registry", (JobWish){0});
    return TRUE;
}

static gboolean run_expiry(JobBatch *batch, GError **error)
{
    App *app = batch->app;
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    if (!transaction || !use_store_expire(app->store, reports_since(app), error) ||
        !transaction_commit(transaction, error))
        return FALSE;
    job_done(batch->jobs->pdata[0]);
    return TRUE;
}

const JobKind report_expiry_job = {
    .name = "reports",
    .summary = "Removal of expired reports of use",
    .plan = plan_expiry,
    .period_seconds = HOUR_SECONDS,
    .run = run_expiry,
    .is_local = TRUE,
};
