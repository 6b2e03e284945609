#include "app/company/uses.h"

#include "app/company/draft.h"
#include "app/company/reports.h"
#include "app/paging.h"
#include "base/text.h"
#include "rules/company/apply.h"
#include "store/company/use_store.h"

enum {
    FIRST_REACH = 10 /* in pages */
};

typedef struct {
    App *app;
    const char *advisory; /* NULL for every use */
    Policy *policy;
    json_t *things; /* their numbers */
} Search;

static gboolean is_affected(const Search *search, const Naming *used, gboolean *affected,
                            GError **error)
{
    g_autoptr(Package) package = naming_package(used);
    *affected = !search->advisory || !package || !package_exact_version(package);
    if (*affected)
        return TRUE;
    RuleContext context = app_rule_context(search->app);
    g_autofree char *text = naming_text(used);
    g_autoptr(LookupMatch) match =
        lookup_find(search->app->store, text, NULL, search->policy, &context, error);
    const Evidence *evidence = match ? match->evidence : NULL;
    *affected = evidence && !evidence->advisories_are_known;
    for (guint i = 0; evidence && i < evidence->advisories->len; i++)
        *affected |=
            text_equal(g_array_index(evidence->advisories, Concern, i).name, search->advisory);
    return match != NULL;
}

static gboolean find_things(const Search *search, const Naming *scope, GError **error)
{
    g_autoptr(json_t) named = use_store_things_named(search->app->store, scope->key, error);
    json_t *thing;
    size_t i;
    json_array_foreach(named, i, thing) {
        Naming used = {scope->key, (char *)member_text(thing, "versions")};
        gboolean counts = naming_overlap(scope, &used) != OVERLAP_NONE;
        if (counts && !is_affected(search, &used, &counts, error))
            return FALSE;
        if (counts)
            json_array_append(search->things, member_get(thing, "thing"));
    }
    return named != NULL;
}

static json_t *find_uses(App *app, const char *target, const char *advisory, GError **error)
{
    g_autoptr(Transaction) moment = store_begin_read(app->store, error);
    g_auto(DecisionDraft) draft = {0};
    g_autoptr(Policy) policy = moment ? lookup_policy(app, error) : NULL;
    if (!policy || !decision_draft(app, &(DraftQuestion){target, .is_block = TRUE}, &draft, error))
        return NULL;
    g_autoptr(json_t) things = json_array();
    Search search = {app, advisory, policy, things};
    for (guint i = 0; i < draft.decision->scopes->len; i++)
        if (!find_things(&search, &g_array_index(draft.decision->scopes, Naming, i), error))
            return NULL;
    return use_store_places(app->store, things, reports_since(app), error);
}

json_t *uses_of(App *app, const char *target, GError **error)
{
    return find_uses(app, target, NULL, error);
}

json_t *uses_reporters(const json_t *uses)
{
    json_t *reporters = json_pack("{s:[], s:[]}", "projects", "machines"), *use;
    size_t i;
    json_array_foreach(uses, i, use) {
        gboolean is_machine = text_equal(member_text(use, "reporter"), REPORTER_MACHINE);
        json_t *names = member_get(reporters, is_machine ? "machines" : "projects");
        if (!json_same(json_array_get(names, json_array_size(names) - 1),
                       member_get(use, "project")))
            json_array_append(names, member_get(use, "project"));
    }
    return reporters;
}

json_t *uses_affected_by(App *app, const json_t *event, GError **error)
{
    gint64 reports = 0;
    if (!use_store_count_reports(app->store, reports_since(app), &reports, error))
        return NULL;
    g_autofree char *target = g_strconcat(KEY_ID, member_text(event, "entry"), NULL);
    const char *advisory =
        text_equal(member_text(event, "kind"), "advisory") ? member_text(event, "advisory") : NULL;
    g_autoptr(json_t) uses = reports > 0 ? find_uses(app, target, advisory, error) : json_array();
    return uses ? uses_reporters(uses) : NULL;
}

gboolean uses_filter_parse(const char *name, UsesFilter *filter, GError **error)
{
    static const char *const names[] = {"all", "unapproved", "denied"};
    int position = name ? text_position(name, names, G_N_ELEMENTS(names)) : USES_ALL;
    *filter = (UsesFilter)MAX(position, 0);
    return position >= 0 || fail(error, ERROR_INPUT, "show must be all, unapproved or denied");
}

/* Adds the verdict to the thing, and says whether the filter takes it. */
static gboolean judge_thing(App *app, const Policy *policy, json_t *thing, UsesFilter filter,
                            gboolean *is_wanted, GError **error)
{
    RuleContext context = app_rule_context(app);
    context.is_only_judged = TRUE;
    g_autoptr(LookupMatch) match =
        lookup_find(app->store, member_text(thing, "target"), NULL, policy, &context, error);
    if (!match)
        return FALSE;
    g_autoptr(Ruling) ruling = policy_rule(policy, &(PolicySubject){match->evidence}, context.now);
    const char *code = ruling_main_code(ruling);
    member_set_text(thing, "verdict", policy_verdict_name(ruling->verdict));
    member_set_text(thing, "code", code);
    member_set_text(thing, "id", match->evidence->id);
    gboolean is_denied = ruling->verdict == POLICY_DENY;
    gboolean is_unapproved =
        !ruling->allowance &&
        (!is_denied || text_equal(code, why_definitions[WHY_NOT_ALLOWED].code));
    *is_wanted = filter == USES_ALL || (filter == USES_DENIED ? is_denied : is_unapproved);
    return TRUE;
}

json_t *uses_overview(App *app, UsesFilter filter, const char *cursor, int limit, GError **error)
{
    gint64 next = 0, reports = 0;
    g_autoptr(Transaction) moment = store_begin_read(app->store, error);
    g_autoptr(Policy) policy = moment ? lookup_policy(app, error) : NULL;
    if (!policy || !paging_read_offset(cursor, &next, error) ||
        !use_store_count_reports(app->store, reports_since(app), &reports, error))
        return NULL;
    g_autoptr(json_t) things = json_array();
    /* The most used things usually fill a page, so the whole tally is read only when they do not.
     */
    const gint64 reaches[] = {next + (gint64)limit * FIRST_REACH + 1, G_MAXINT64};
    gboolean has_more = TRUE;
    for (size_t i = 0;
         i < G_N_ELEMENTS(reaches) && has_more && json_array_size(things) < (size_t)limit; i++) {
        g_autoptr(json_t) tally =
            use_store_tally(app->store, reports_since(app), reaches[i], error);
        if (!tally)
            return NULL;
        gint64 count = (gint64)json_array_size(tally);
        for (; next < MIN(count, reaches[i] - 1) && json_array_size(things) < (size_t)limit;
             next++) {
            json_t *thing = json_array_get(tally, (size_t)next);
            gboolean is_wanted;
            if (!judge_thing(app, policy, thing, filter, &is_wanted, error))
                return NULL;
            if (is_wanted)
                json_array_append(things, thing);
        }
        has_more = next < count;
    }
    return json_pack("{s:I, s:O, s:o?}", "reports", (json_int_t)reports, "things", things,
                     "next_cursor", has_more ? json_sprintf("%" G_GINT64_FORMAT, next) : NULL);
}
