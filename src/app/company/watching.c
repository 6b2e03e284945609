#include "app/company/watching.h"

#include "app/import.h"
#include "app/register/history.h"
#include "app/releases/requests.h"
#include "base/text.h"
#include "record/claims.h"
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

gboolean watch_allowed_release(App *app, const json_t *made, GError **error)
{
    RuleContext context = app_rule_context(app);
    g_autoptr(Policy) policy = lookup_policy(app, error);
    g_autoptr(LookupMatch) match =
        policy ? lookup_find(app->store, member_text(made, "target"), NULL, policy, &context, error)
               : NULL;
    if (match)
        release_request(app, match);
    return match != NULL;
}
