#include "app/guard/answer.h"

#include "app/attestations/keys.h"
#include "app/guard/declared.h"
#include "app/lookup/lookup.h"
#include "app/register/history.h"
#include "app/releases/observe.h"
#include "base/text.h"
#include "formats/attestations/keyring.h"
#include "rules/company/apply.h"
#include "rules/releases/release_axis.h"
#include "store/blob_store.h"

/* A poisoned tool is withheld, and the others go on working, but code cannot be withheld. The lack
 * of an allowance is given last, since another spelling's allowance may make up for it. */
static const Reason *refusing_reason(const Ruling *ruling, const LookupMatch *match)
{
    const json_t *reading = member_get(member_get(match->document, "release"), "reading");
    gboolean may_be_of_tools = !member_is_true(reading, "has_dangerous_code");
    const Reason *unallowed = NULL;
    for (guint i = 0; i < ruling->reasons->len; i++) {
        const Reason *reason = &g_array_index(ruling->reasons, Reason, i);
        gboolean is_of_tools =
            may_be_of_tools && (reason->why == WHY_TIER_DANGEROUS ||
                                (reason->why == WHY_FINDING_CRITICAL && !reason->is_required));
        if (reason->verdict == POLICY_DENY && reason->why == WHY_NOT_ALLOWED)
            unallowed = reason;
        else if ((reason->verdict == POLICY_DENY && !is_of_tools) ||
                 reason->why == WHY_VERSION_BLOCKED ||
                 (reason->why == WHY_ALLOWANCE_OUTDATED &&
                  allowance_is_swapped(reason->decision, match->evidence)))
            return reason;
    }
    return unallowed;
}

/* An allowance that has fallen behind still says which tools were approved. */
static const Decision *allowance_in(const Ruling *ruling)
{
    for (guint i = 0; i < ruling->reasons->len; i++) {
        const Decision *decision = g_array_index(ruling->reasons, Reason, i).decision;
        if (decision && !decision->is_block)
            return decision;
    }
    return NULL;
}

/* Of an allowance that fetched nothing itself, the registry's own reading of that release serves.
 */
static gboolean add_declared_list(App *app, const Decision *allowance, const LookupMatch *match,
                                  json_t *answer, GError **error)
{
    json_t *declared = NULL;
    if (allowance && allowance->declared &&
        !blob_get_json(app->store, allowance->declared, &declared, error))
        return FALSE;
    g_autofree char *key =
        allowance && match->entry && match->package ? package_key(match->package) : NULL;
    const Naming *scope = key && !declared ? namings_find(allowance->scopes, key) : NULL;
    if (scope && scope->versions) {
        g_autoptr(Package) allowed = package_with_version(match->package, scope->versions);
        const EntryRelease *read =
            entry_release(match->entry, package_exact_version(allowed) ? allowed : match->package);
        g_autoptr(ReleaseContents) contents =
            release_stored_contents(app->store, read ? read->contents : NULL);
        declared = declared_list_of(contents);
    }
    member_set(answer, "declared", declared);
    return TRUE;
}

static gboolean add_approved_list(App *app, const Decision *allowance, json_t *answer,
                                  GError **error)
{
    g_autoptr(json_t) listing =
        json_pack("{s:s?}", "details", allowance ? allowance->details : NULL);
    g_autoptr(json_t) details = NULL;
    if (!inspection_details(app, listing, &details, error))
        return FALSE;
    member_set(answer, "list",
               details ? json_pack("{s:O, s:s?}", "tools", member_get(details, "tools"),
                                   "instructions", member_text(details, "instructions"))
                       : NULL);
    json_t *rules = json_array(), *item;
    size_t i;
    json_array_foreach(allowance ? allowance->accepted : NULL, i, item)
        json_array_append(rules, member_get(item, "about"));
    member_set(answer, "accepted", rules);
    return TRUE;
}

json_t *guard_answer(App *app, const char *target, GError **error)
{
    RuleContext context = app_rule_context(app);
    g_autoptr(Policy) policy = lookup_policy(app, error);
    g_autoptr(LookupMatch) match =
        policy ? lookup_find(app->store, target, KIND_MCP, policy, &context, error) : NULL;
    if (!match)
        return NULL;
    match->evidence->will_run = TRUE;
    g_autoptr(Ruling) ruling =
        policy_rule(policy, &(PolicySubject){match->evidence, KIND_MCP}, context.now);
    const Reason *refusal = refusing_reason(ruling, match);
    const Decision *allowance = allowance_in(ruling);
    Instant expires_at =
        context.now + (gint64)(settings_number(app->settings, "guard.answer_hours") * HOUR_SECONDS);
    if (ruling->allowance)
        expires_at = MIN(expires_at, ruling->allowance->expires_at);
    g_autoptr(json_t) answer = json_pack(
        "{s:s, s:o, s:o, s:s?}", "target", target, "issued_at", json_instant(context.now),
        "expires_at", json_instant(expires_at), "refusal", refusal ? refusal->message : NULL);
    member_set_text(answer, "code", refusal ? why_definitions[refusal->why].code : NULL);
    member_set(answer, "is_allowed", json_boolean(ruling->allowance));
    member_set(answer, "is_known",
               json_boolean(evidence_is_decided(policy->decisions, match->evidence) ||
                            match->evidence->presence >= PRESENCE_PUBLIC));
    return add_approved_list(app, allowance, answer, error) &&
                   add_declared_list(app, allowance, match, answer, error)
               ? g_steal_pointer(&answer)
               : NULL;
}

json_t *guard_answer_signed(App *app, const char *target, GError **error)
{
    g_autoptr(SigningKey) key = app_signing_key(app, error);
    g_autoptr(json_t) keys = key ? keys_document(app, error) : NULL;
    json_t *answer = keys ? guard_answer(app, target, error) : NULL;
    if (!answer)
        return NULL;
    g_autoptr(json_t) statement = statement_new(PREDICATE_GUARD, answer);
    statement_add_subject(statement, "target", digest_text(target).hex);
    return json_pack("{s:o, s:O}", "envelope", dsse_seal(statement, key), "keys", keys);
}

json_t *guard_answer_open(const json_t *sealed, const json_t *pinned, const char *target,
                          GError **error)
{
    const json_t *keys = member_get(sealed, "keys");
    g_autoptr(json_t) own = json_array();
    json_t *key;
    size_t i;
    json_array_foreach(member_get(keys, "keys"), i, key)
        json_array_append(own, member_get(key, "public_key"));
    g_autoptr(GPtrArray) trusted =
        keyring_new(json_array_size(pinned) > 0 ? pinned : own, member_get(keys, "rotations"),
                    member_get(keys, "revoked_keys"));
    g_autoptr(json_t) statement = keyring_open(trusted, member_get(sealed, "envelope"), NULL, NULL);
    json_t *answer = member_get(statement, "predicate");
    if (!statement || !statement_is(statement, PREDICATE_GUARD) ||
        !text_equal(member_text(answer, "target"), target))
        return fail_null(error, ERROR_UNAVAILABLE,
                         "the registry's answer does not bear its signature");
    return json_incref(answer);
}
