#include "app/company/watching.h"

#include "app/company/decisions.h"
#include "app/company/reports.h"
#include "app/import.h"
#include "app/register/history.h"
#include "app/releases/requests.h"
#include "base/text.h"
#include "record/claims.h"
#include "store/company/use_store.h"
#include "store/entry_query.h"

#include <string.h>

/* NULL for what has nothing to watch. A private package's name must reach no public service. */
static json_t *claims_for(const Decision *decision, const char *kind)
{
    const Naming *scope = &g_array_index(decision->scopes, Naming, 0);
    g_autoptr(Package) package = naming_package(&(Naming){scope->key});
    gboolean is_address = g_str_has_prefix(scope->key, KEY_URL) && text_is_web_url(decision->url);
    g_autoptr(GArray) namesakes = namings_new();
    namings_add_namesakes(namesakes, decision->scopes);
    if (package ? namesakes->len > 0 : !is_address)
        return NULL;
    const char *name = package ? package->name : scope->key + strlen(KEY_URL);
    json_t *claims =
        json_pack("{s:s, s:s, s:s*}", "name", name, "kind", kind, "id", decision->name);
    member_set_printf(claims, "identity", "allowed:%s", scope->key);
    g_autofree char *purl = package ? package_purl(package) : NULL;
    if (!package)
        member_set_text(claims, "endpoint", decision->url);
    else if (package->ecosystem == PACKAGE_IMAGE)
        member_set(claims, CLAIM_TARGETS, json_pack("[s]", purl));
    else
        member_set_text(claims, package->ecosystem == PACKAGE_NPM ? "npm_package" : "pypi_package",
                        name);
    return claims;
}

/* A new entry must not come to answer in place of one that was hidden or delisted. */
static gboolean list_unless_known(App *app, DecisionDraft *draft, const char *kind, GError **error)
{
    g_autoptr(json_t) claims = claims_for(draft->decision, kind);
    EntryQuery query = {.include_private = TRUE,
                        .states = ~(STATE_BIT(STATE_DISCOVERED) | STATE_BIT(STATE_CANDIDATE) |
                                    STATE_BIT(STATE_REJECTED)),
                        .key = g_array_index(draft->decision->scopes, Naming, 0).key};
    gint64 count = 0;
    if (!claims || !entry_query_count(app->store, &query, &count, error))
        return !claims;
    if (count > 0)
        return TRUE;
    ImportCounts counts;
    g_autoptr(Import) import =
        import_begin(app, &(ImportOptions){.admitted = ADMITTED_BY_IMPORT}, error);
    draft->entry =
        import ? import_add(import, &(Draft){claims, .place = draft->decision->target}, error)
               : NULL;
    return draft->entry && import_finish(import, &counts, error);
}

gboolean watch_allowed(App *app, DecisionDraft *draft, const char *kind, const json_t *inspection,
                       GError **error)
{
    const char *known_kind = kind ? kind_parse(kind, error) : KIND_MCP;
    if (!known_kind || (!draft->entry && !list_unless_known(app, draft, known_kind, error)))
        return FALSE;
    const char *endpoint = draft->entry ? entry_claim(draft->entry, "endpoint") : NULL;
    gboolean is_news = endpoint && text_equal(endpoint, draft->decision->url) &&
                       member_get(inspection, "details") &&
                       !inspection_is_unchanged(draft->entry, inspection);
    return !is_news || inspection_record(app, draft->entry, inspection, app->operator_name, error);
}

static gboolean watch_target(App *app, const Policy *policy, const char *target, GError **error)
{
    RuleContext context = app_rule_context(app);
    context.is_only_judged = TRUE;
    g_autoptr(LookupMatch) match = lookup_find(app->store, target, NULL, policy, &context, error);
    if (match)
        release_request(app, match);
    return match != NULL;
}

/* A range may come to mean another release than the one that was seen, so both are watched. */
static gboolean watch_allowance(App *app, const Policy *policy, const char *target,
                                const GArray *seen, GError **error)
{
    for (guint i = 0; i < seen->len; i++) {
        const SeenRelease *release = &g_array_index(seen, SeenRelease, i);
        g_autofree char *text = naming_text(&(Naming){release->key, release->version});
        if (!watch_target(app, policy, text, error))
            return FALSE;
    }
    return watch_target(app, policy, target, error);
}

gboolean watch_allowed_release(App *app, const json_t *made, GError **error)
{
    g_autoptr(Policy) policy = lookup_policy(app, error);
    g_autoptr(GArray) seen = seen_releases_new();
    seen_releases_add_json(seen, member_get(made, "releases"));
    return policy && watch_allowance(app, policy, member_text(made, "target"), seen, error);
}

static gboolean plan_watching(App *app, JobPlan *plan, GError **error)
{
    gint64 reports = 0;
    g_autoptr(DecisionBook) book = decisions_in_force(app, error);
    if (!book || !use_store_count_reports(app->store, reports_since(app), &reports, error))
        return FALSE;
    if (reports > 0 || decision_book_all(book)->len > 0)
        job_plan_add(plan, "registry", (JobWish){0});
    return TRUE;
}

/* A request to check a release lapses, and is never made for one that is still the newest. */
static gboolean run_watching(JobBatch *batch, GError **error)
{
    App *app = batch->app;
    g_autoptr(Policy) policy = lookup_policy(app, error);
    g_autoptr(DecisionBook) book = policy ? decisions_in_force(app, error) : NULL;
    g_autoptr(json_t) used =
        book ? use_store_tally(app->store, reports_since(app), MAX_RELEASE_REQUESTS, error) : NULL;
    if (!used)
        return FALSE;
    const GPtrArray *decisions = decision_book_all(book);
    for (guint i = 0; i < decisions->len; i++) {
        const Decision *decision = decisions->pdata[i];
        if (!decision->is_block && decision->expires_at > app_now(app) &&
            !watch_allowance(app, policy, decision->target, decision->releases, error))
            return FALSE;
    }
    for (size_t i = 0; i < json_array_size(used); i++) {
        if (g_cancellable_is_cancelled(batch->stop))
            return TRUE;
        if (!watch_target(app, policy, member_text(json_array_get(used, i), "target"), error))
            return FALSE;
    }
    job_done(batch->jobs->pdata[0]);
    return TRUE;
}

const JobKind watching_job = {
    .name = "watching",
    .summary = "Queuing of the releases that are allowed or in use",
    .plan = plan_watching,
    .period_seconds = HOUR_SECONDS,
    .run = run_watching,
    .is_local = TRUE,
};
