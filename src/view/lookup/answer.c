#include "view/lookup/answer.h"

#include "app/find.h"
#include "formats/policy/policy_text.h"
#include "record/package.h"

static json_t *ruling_on(const Policy *policy, const Evidence *evidence, Instant now)
{
    g_autoptr(Ruling) ruling = policy_rule(policy, &(PolicySubject){evidence}, now);
    return ruling_json(ruling, now);
}

json_t *public_ruling(const Policy *policy, const json_t *entry, Instant now)
{
    g_autoptr(Evidence) evidence = evidence_read(entry);
    return ruling_on(policy, evidence, now);
}

static json_t *link_to(const App *app, const char *prefix, const char *id, const char *suffix)
{
    g_autofree char *url = id ? app_entry_url(app, prefix, id, suffix) : NULL;
    return json_text(url);
}

/* `entry` is the document, which has no id when the entry is delisted. */
static void add_match(json_t *answer, const App *app, const LookupMatch *match, const json_t *entry)
{
    const char *id = member_text(entry, "id");
    gboolean is_attested = member_get(member_get(entry, "review"), "attestation_url") != NULL;
    member_set_text(answer, "id", id);
    member_set_text(answer, "kind", member_text(entry, "kind"));
    member_set_text(answer, "matched_by", match->matched_by);
    member_set(answer, "others", json_incref(match->others));
    member_set(answer, "url", link_to(app, "/agents/", id, ""));
    member_set(answer, "attestation_url", link_to(app, "/v1/entries/", id, "/attestation"));
    member_set(answer, "review_attestation_url",
               link_to(app, "/data/attestations/", is_attested ? id : NULL, ".json"));
}

static gboolean is_for_any(const PolicyWaiver *waiver, const void *names)
{
    for (const char *const *name = names; *name; name++)
        if (g_ascii_strcasecmp(waiver->target, *name) == 0)
            return TRUE;
    return FALSE;
}

/* With only the waivers that bear on this answer, since others may name hidden entries. */
static json_t *policy_for_gate(const Policy *policy, const char *target, const LookupMatch *match)
{
    g_autoptr(Package) package = package_from_purl(target);
    g_autofree char *name =
        package ? g_strconcat(package_ecosystem_name(package->ecosystem), ":", package->name, NULL)
                : g_strdup(target);
    const char *const names[] = {target, name, match->evidence->id, NULL};
    g_autofree char *text = policy_public_text(policy, is_for_any, names);
    return json_text(text);
}

json_t *lookup_answer(App *app, const Policy *policy, const Question *question, GError **error)
{
    const char *kind = question->kind ? kind_parse(question->kind, error) : NULL;
    g_autoptr(Store) past = NULL;
    if ((question->kind && !kind) || !find_past_store(app, &past, error))
        return NULL;
    RuleContext context = app_rule_context(app);
    g_autoptr(LookupMatch) match =
        lookup_find(past ? past : app->store, question->target, kind, policy, &context, error);
    if (!match)
        return NULL;

    grounds_add_all(question->grounds, match->grounds);
    json_t *entry = match->document;
    json_t *answer = ruling_on(policy, match->evidence, context.now);
    add_match(answer, app, match, entry);
    if (question->with_entry) {
        member_set(answer, "policy", policy_for_gate(policy, question->target, match));
        member_set(answer, "entry", json_or_null(entry));
        member_set(answer, "disowned",
                   json_boolean(match->evidence->presence == PRESENCE_DISOWNED));
    }
    return answer;
}
