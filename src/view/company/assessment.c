#include "view/company/assessment.h"

#include "app/company/draft.h"
#include "app/company/uses.h"
#include "app/register/history.h"
#include "app/register/inspection.h"
#include "app/releases/observe.h"
#include "base/text.h"
#include "base/translatable.h"
#include "base/visible_text.h"
#include "rules/company/apply.h"
#include "rules/register/register.h"
#include "rules/releases/difference.h"
#include "rules/releases/release_axis.h"

#include <string.h>

void decision_dress(json_t *decision)
{
    member_set(decision, "is_block",
               json_boolean(text_equal(member_text(decision, "decision"), TOPIC_BLOCK)));
    Instant expires_at = member_instant(decision, "expires_at");
    if (expires_at != INSTANT_UNKNOWN)
        member_set_printf(decision, "last_day", "%.10s", instant_rfc3339(expires_at - 1).text);
}

void verdict_dress(json_t *judged, const char *code)
{
    static const char *const looks[][3] = {
        {"blocked", N_("Blocked"), "bad"},
        {"allowed", N_("Allowed"), "good"},
        {"not_allowed", N_("Not allowed"), "warn"},
        {"deny", N_("Denied"), "bad"},
        {"review", N_("Needs review"), "warn"},
        {"allow", N_("Meets the policy"), "good"},
        {"unknown", N_("Not enough is known"), "unknown"},
    };
    size_t place = 0;
    while (place + 1 < G_N_ELEMENTS(looks) && !text_equal(looks[place][0], code) &&
           !text_equal(looks[place][0], member_text(judged, "verdict")))
        place++;
    member_set(judged, "look",
               json_pack("{s:s, s:s}", "label", looks[place][1], "tone", looks[place][2]));
}

void assessment_dress(json_t *assessment)
{
    static const char *const lists[][2] = {
        {"reasons", "has_reasons"}, {"changes", "has_changes"}, {"tools", "has_tools"}};
    if (!assessment)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        member_set(assessment, lists[i][1],
                   json_boolean(json_array_size(member_get(assessment, lists[i][0])) > 0));
    size_t projects = json_array_size(member_get(assessment, "projects"));
    size_t machines = json_array_size(member_get(assessment, "machines"));
    member_set(assessment, "project_count", json_integer((json_int_t)projects));
    member_set(assessment, "machine_count", json_integer((json_int_t)machines));
    member_set(assessment, "has_uses", json_boolean(projects + machines > 0));
    verdict_dress(assessment, member_text(assessment, "code"));
    for (size_t i = 0; i < json_array_size(member_get(assessment, "decisions")); i++)
        decision_dress(json_array_get(member_get(assessment, "decisions"), i));
}

static json_t *tools_in_brief(const json_t *details)
{
    json_t *brief = details ? json_array() : NULL, *tool;
    size_t i;
    json_array_foreach(member_get(details, "tools"), i, tool) {
        const char *description = member_text(tool, "description");
        g_autofree char *shown =
            description ? visible_text(description, strlen(description), SPACES_PLAIN) : NULL;
        json_array_append_new(brief, json_pack("{s:s?, s:s?}", "name", member_text(tool, "name"),
                                               "description", shown));
    }
    return brief;
}

/* Against the newest allowance that has seen any. */
static gboolean add_changes(App *app, const GPtrArray *decisions, const json_t *details,
                            json_t *assessment, GError **error)
{
    const Decision *allowance = NULL;
    for (guint i = decisions->len; i-- > 0;)
        allowance =
            ((const Decision *)decisions->pdata[i])->details ? decisions->pdata[i] : allowance;
    g_autoptr(json_t) listing =
        json_pack("{s:s?}", "details", allowance ? allowance->details : NULL);
    g_autoptr(json_t) before = NULL;
    if (!inspection_details(app, listing, &before, error))
        return FALSE;
    g_autoptr(json_t) changes = before && details ? inspection_difference(before, details) : NULL;
    member_set(assessment, "changes", changes_in_words(changes));
    return TRUE;
}

static ReleaseContents *contents_of(App *app, const Entry *entry, const Naming *release)
{
    g_autoptr(Package) package = naming_package(release);
    for (guint i = 0; entry && package && i < entry_releases(entry)->len; i++) {
        const EntryRelease *item = entry_releases(entry)->pdata[i];
        g_autoptr(Package) read = package_from_purl(item->package);
        if (read && text_equal(read->name, package->name) &&
            text_equal(item->version, release->versions))
            return release_stored_contents(app->store, item->contents);
    }
    return NULL;
}

/* Against the newest allowance of another version, once both releases have been read. */
static void add_release_changes(App *app, const GPtrArray *decisions, const DecisionDraft *draft,
                                json_t *changes)
{
    const GArray *scopes = draft->decision->scopes;
    for (guint i = 0; i < decisions->len; i++) {
        const Decision *earlier = decisions->pdata[i];
        for (guint j = 0; !earlier->is_block && j < scopes->len; j++) {
            const Naming *now = &g_array_index(scopes, Naming, j);
            const Naming *then = namings_find(earlier->scopes, now->key);
            if (!then || !then->versions || text_equal(then->versions, now->versions))
                continue;
            g_autoptr(ReleaseContents) before = contents_of(app, draft->entry, then);
            g_autoptr(ReleaseContents) after = before ? contents_of(app, draft->entry, now) : NULL;
            g_autoptr(ReleaseDifference) difference =
                after ? release_difference(before, after) : NULL;
            g_autoptr(GPtrArray) lines = difference ? release_difference_lines(difference) : NULL;
            for (guint k = 0; lines && k < lines->len; k++)
                json_array_append_new(changes, json_text(lines->pdata[k]));
            return;
        }
    }
}

static void add_draft(json_t *assessment, const DecisionDraft *draft, const json_t *inspection)
{
    json_t *covers = json_array();
    for (guint i = 0; i < draft->decision->scopes->len; i++) {
        g_autofree char *text = naming_text(&g_array_index(draft->decision->scopes, Naming, i));
        json_array_append_new(covers, json_text(text));
    }
    member_set_text(assessment, "id", draft->entry ? draft->entry->id : NULL);
    member_set(assessment, "covers", covers);
    member_set(assessment, "accepts", json_incref(draft->decision->accepted));
    member_set_text(assessment, "seen", decision_draft_digest(draft).hex);
    const json_t *details = draft->details ? draft->details : member_get(inspection, "details");
    const json_t *release = member_get(inspection, "release");
    member_set(assessment, "tools", tools_in_brief(details));
    member_set(
        assessment, "findings",
        json_or_null(release ? member_get(release, "findings") : member_get(details, "poisoning")));
    /* A rating speaks only of the tools, and would contradict findings in a release's code. */
    gboolean is_rated = inspection && json_array_size(member_get(release, "findings")) == 0;
    member_set(assessment, "rating", is_rated ? register_rating(inspection, NULL) : NULL);
}

json_t *assessment_of(App *app, const char *target, const json_t *inspection, GError **error)
{
    g_auto(DecisionDraft) draft = {0};
    g_autoptr(Policy) policy = lookup_policy(app, error);
    RuleContext context = app_rule_context(app);
    g_autoptr(LookupMatch) match =
        policy && decision_draft(app, &(DraftQuestion){target, inspection}, &draft, error)
            ? lookup_find(app->store, target, NULL, policy, &context, error)
            : NULL;
    g_autoptr(json_t) uses = match ? uses_of(app, target, error) : NULL;
    if (!uses)
        return NULL;
    g_autoptr(Ruling) ruling =
        ruling_with_inspection(policy, match->evidence, inspection, context.now);
    g_autoptr(GPtrArray) decisions =
        decision_book_find(policy->decisions, draft.decision->scopes, match->evidence->names);
    g_autoptr(json_t) assessment = json_pack(
        "{s:s, s:s, s:o, s:o}", "target", target, "verdict", policy_verdict_name(ruling->verdict),
        "reasons", reasons_json(ruling->reasons, TRUE), "decisions", decisions_json(decisions));
    member_set_text(assessment, "code", ruling_main_code(ruling));
    json_object_update_new(assessment, uses_reporters(uses));
    add_draft(assessment, &draft, inspection);
    if (!add_changes(app, decisions, draft.details, assessment, error))
        return NULL;
    add_release_changes(app, decisions, &draft, member_get(assessment, "changes"));
    return g_steal_pointer(&assessment);
}

typedef struct {
    App *app;
    const Policy *policy;
    RuleContext context;
    json_t *outdated;
} Review;

static gboolean has_known_version(const Evidence *evidence)
{
    g_autoptr(GArray) names = evidence_subject_names(evidence);
    return names->len > 0 && g_array_index(names, Naming, 0).versions;
}

/* `*is_outdated` is left alone when the allowance covers the target, or a later one answers. */
static gboolean check_target(const Review *review, const Decision *allowance, const char *target,
                             gboolean *is_outdated, GError **error)
{
    g_autoptr(LookupMatch) match =
        lookup_find(review->app->store, target, NULL, review->policy, &review->context, error);
    if (!match || (target != allowance->target && !has_known_version(match->evidence)))
        return match != NULL;
    g_autoptr(Ruling) ruling =
        policy_rule(review->policy, &(PolicySubject){match->evidence}, review->context.now);
    for (guint i = 0; i < ruling->reasons->len; i++) {
        const Reason *reason = &g_array_index(ruling->reasons, Reason, i);
        if (reason->why != WHY_ALLOWANCE_OUTDATED || reason->decision != allowance)
            continue;
        *is_outdated = TRUE;
        json_array_append_new(review->outdated,
                              json_pack("{s:I, s:s, s:s, s:s}", "number",
                                        (json_int_t)allowance->number, "name", target, "allowed",
                                        allowance->target, "difference", reason->message));
    }
    return TRUE;
}

static gboolean check_allowance(const Review *review, const Decision *allowance, GError **error)
{
    const Naming *first = &g_array_index(allowance->scopes, Naming, 0);
    g_autoptr(Package) package = naming_package(first);
    g_autofree char *newest =
        package && package_exact_version(package) ? naming_text(&(Naming){first->key}) : NULL;
    gboolean is_outdated = FALSE;
    return check_target(review, allowance, allowance->target, &is_outdated, error) &&
           (is_outdated || !newest || check_target(review, allowance, newest, &is_outdated, error));
}

json_t *allowances_outdated(App *app, GError **error)
{
    g_autoptr(Policy) policy = lookup_policy(app, error);
    if (!policy)
        return NULL;
    g_autoptr(json_t) outdated = json_array();
    Review review = {app, policy, app_rule_context(app), outdated};
    review.context.is_only_judged = TRUE;
    const GPtrArray *all = decision_book_all(policy->decisions);
    for (guint i = 0; i < all->len; i++) {
        const Decision *decision = all->pdata[i];
        if (!decision->is_block && !check_allowance(&review, decision, error))
            return NULL;
    }
    return g_steal_pointer(&outdated);
}
