#include "rules/entry_document.h"

#include "record/claims.h"
#include "record/repo.h"
#include "rules/lifecycle.h"
#include "rules/submissions/lookalike.h"
#include "rules/trust.h"

json_t *entry_repo_url(const Entry *entry)
{
    const char *repo = entry_claim(entry, "repo");
    g_autofree char *url = repo ? repo_url(repo) : NULL;
    return json_text(url);
}

static void add_claims(json_t *document, const Entry *entry)
{
    member_set_text(document, "id", entry->id);
    member_set_text(document, "kind", entry_kind(entry));
    for (const ClaimField *field = claim_fields; field->name; field++)
        if (!json_object_get(document, field->name))
            member_set(document, field->name, json_or_null(member_get(entry->claims, field->name)));
    json_object_update_missing(document, entry->claims);
    /* What a roster once asked for would only be mistaken for lifecycle.state. */
    json_object_del(document, "listing_status");
    member_set(document, "repo_url", entry_repo_url(entry));
    member_set(document, "former_repos", json_incref(entry->former_repos));
    member_set(document, "links_confirmed", json_boolean(entry_links_count(entry)));
}

json_t *entry_warnings(const Entry *entry)
{
    json_t *warnings = lifecycle_warnings(entry);
    json_t *lookalike = lookalike_warning(entry);
    if (lookalike)
        json_array_append_new(warnings, lookalike);
    return warnings;
}

static json_t *lifecycle_document(const Entry *entry)
{
    return json_pack("{s:s, s:o, s:b, s:b, s:s, s:o, s:o}", "state",
                     state_name(lifecycle_state(entry)), "warnings", entry_warnings(entry),
                     "hidden", entry->hidden, "public", entry_is_public(entry), "admitted",
                     admission_name(entry->admitted), "added_at", json_instant(entry->added_at),
                     "decided_at", json_instant(entry->decided_at));
}

json_t *entry_document(const Entry *entry, const RuleContext *context)
{
    json_t *signals = json_object();
    for (int id = 0; id < SIGNAL_COUNT && !context->is_only_judged; id++)
        if (!signal_definitions[id].is_detail)
            member_set(signals, signal_definitions[id].name, signal_to_json(&entry->signals[id]));

    json_t *document = json_object();
    add_claims(document, entry);
    member_set(document, "lifecycle", lifecycle_document(entry));
    member_set(document, "signals", signals);
    member_set(document, "observed_at", json_instant(entry_observed_at(entry)));
    member_set_text(document, "credit", entry_credit(entry));
    member_set(document, "trust", trust_to_json(entry));
    member_set(document, "health", health_to_json(entry));
    for (const Axis *const *axis = axes; *axis; axis++)
        if ((*axis)->describe)
            member_set(document, (*axis)->name, axis_describe(*axis, entry, context));
    return document;
}
