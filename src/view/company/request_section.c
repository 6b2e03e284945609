/* The way to ask for an entry, at a registry whose operators decide what may be used. */
#include "app/lookup/lookup.h"
#include "rules/company/decision.h"
#include "rules/entry_document.h"
#include "view/sections.h"

static gboolean build(App *app, const Entry *entry, json_t **context, G_GNUC_UNUSED GError **error)
{
    g_autoptr(Policy) policy = lookup_policy(app, NULL);
    if (!policy || settings_integer(app->settings, "requests.open_limit") == 0 ||
        (decision_book_all(policy->decisions)->len == 0 &&
         policy_demand(policy, entry_kind(entry), DEMAND_ALLOWED).limit == 0))
        return TRUE;
    RuleContext rules = app_rule_context(app);
    rules.is_only_judged = TRUE;
    g_autoptr(json_t) document = entry_document(entry, &rules);
    g_autoptr(Evidence) evidence = evidence_read(document);
    g_autoptr(Ruling) ruling = policy_rule(policy, &(PolicySubject){evidence}, rules.now);
    if (!ruling->allowance && !ruling->block)
        *context = json_pack("{s:s+}", "target", KEY_ID, entry->id);
    return TRUE;
}

const EntrySection request_section = {
    .name = "request",
    .order = 1,
    .template_name = "entry-request",
    .build = build,
};
