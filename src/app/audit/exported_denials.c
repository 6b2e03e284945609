#include "app/audit/exported_denials.h"

#include "app/lookup/lookup.h"
#include "app/publish.h"
#include "base/json_write.h"
#include "base/text.h"
#include "formats/policy/policy_text.h"
#include "record/address_template.h"
#include "record/repo.h"
#include "rules/company/decision.h"
#include "rules/entry_document.h"
#include "rules/identity.h"
#include "rules/policy/target.h"
#include "store/entry_store.h"

#include <string.h>

#define STATEMENT_FORMAT "assay.denials/1"

typedef struct {
    App *app;
    const Policy *policy;
    RuleContext context;
    json_t *keys;
    json_t *private_names; /* a set */
} Gathering;

void exported_denials_free(ExportedDenials *denials)
{
    if (!denials)
        return;
    g_free(denials->policy);
    json_decref(denials->keys);
    json_decref(denials->decisions);
    g_free(denials);
}

/* The target that a gate would ask about for an index key; NULL for a key that it never uses. */
static char *target_of(const char *key)
{
    const char *value = strchr(key, ':') + 1;
    if (g_str_has_prefix(key, "url:"))
        return g_strconcat("https://", value, NULL);
    if (g_str_has_prefix(key, "repo:"))
        return repo_url(value);
    return g_str_has_prefix(key, "npm:") || g_str_has_prefix(key, "pypi:") ||
                   g_str_has_prefix(key, "oci:") || g_str_has_prefix(key, "digest:")
               ? g_strdup(key)
               : NULL;
}

/* Another entry may answer for the same key, so the look-up itself is asked. */
static gboolean gather_key(const Gathering *gathering, const char *key, GError **error)
{
    g_autofree char *target = strchr(key, ':') ? target_of(key) : NULL;
    g_autoptr(LookupTarget) parsed = target ? lookup_target_parse(target, NULL) : NULL;
    if (!parsed)
        return TRUE;
    g_autoptr(LookupMatch) match = lookup_find(gathering->app->store, target, NULL,
                                               gathering->policy, &gathering->context, error);
    if (match && match->evidence->presence > PRESENCE_PUBLIC)
        json_object_set(gathering->keys, digest_text(key).hex,
                        member_get(member_get(match->document, "lifecycle"), "state"));
    return match != NULL;
}

static gboolean gather_entry(const Gathering *gathering, const Entry *entry, GError **error)
{
    json_object_set_new(gathering->private_names, entry->id, json_true());
    g_autoptr(json_t) document = entry_document(entry, &gathering->context);
    const char *name = evidence_sure_name(document);
    g_autofree char *lower = name ? g_utf8_strdown(name, -1) : NULL;
    if (lower)
        json_object_set_new(gathering->private_names, lower, json_true());
    if (lookup_presence(entry, gathering->policy, &gathering->context) == PRESENCE_NONE)
        return TRUE;
    g_autoptr(json_t) terms = entry_index_terms(entry);
    json_t *key;
    size_t i;
    json_array_foreach(member_get(terms, "keys"), i, key)
        if (!gather_key(gathering, json_string_value(key), error))
            return FALSE;
    return TRUE;
}

static gboolean gather_private_entries(const Gathering *gathering, GError **error)
{
    Store *store = gathering->app->store;
    g_autoptr(json_t) ids = entry_store_private_ids(store, error);
    for (size_t i = 0; i < json_array_size(ids); i++) {
        g_autoptr(Entry) entry = NULL;
        if (!entry_store_get(store, json_string_value(json_array_get(ids, i)), &entry, error) ||
            (entry && !gather_entry(gathering, entry, error)))
            return FALSE;
    }
    return ids != NULL;
}

static gboolean is_public_waiver(const Waiver *waiver, const void *private_names)
{
    g_autofree char *id = g_utf8_strdown(waiver->target, -1);
    return !member_get(private_names, id);
}

json_t *exported_denials_sign(App *app, const char *publication, GError **error)
{
    g_autoptr(Policy) policy = lookup_policy(app, error);
    g_autoptr(SigningKey) key = policy ? app_signing_key(app, error) : NULL;
    g_autoptr(json_t) keys = json_object(), private_names = json_object();
    Gathering gathering = {app, policy, app_rule_context(app), keys, private_names};
    if (!key || !gather_private_entries(&gathering, error))
        return NULL;
    g_autofree char *rules = policy_public_text(policy, is_public_waiver, private_names);
    json_t *statement = json_pack("{ss ss ss? sO}", "format", STATEMENT_FORMAT, "publication",
                                  publication, "policy", rules, "keys", keys);
    member_set(statement, "decisions", decisions_json(decision_book_all(policy->decisions)));
    g_autofree char *text = json_write(statement, JSON_STYLE_CANONICAL);
    g_autofree char *signature = signing_key_sign(key, text, strlen(text));
    return json_pack("{so ss ss}", "statement", statement, "key_id", signing_key_id(key).hex,
                     "signature", signature);
}

ExportedDenials *exported_denials_read(const json_t *signed_denials, const GPtrArray *keys,
                                       const char *publication, GError **error)
{
    const json_t *statement = member_get(signed_denials, "statement");
    const char *signature = member_text(signed_denials, "signature");
    g_autofree char *text = json_write(statement, JSON_STYLE_CANONICAL);
    gboolean is_signed = FALSE;
    for (guint i = 0; signature && i < keys->len; i++)
        is_signed |= signing_key_verify(keys->pdata[i], text, strlen(text), signature);
    if (!is_signed || !text_equal(member_text(statement, "format"), STATEMENT_FORMAT) ||
        !text_equal(member_text(statement, "publication"), publication))
        return fail_null(error, ERROR_CONFLICT,
                         "the list of denials is missing, or is not the one that was signed");
    ExportedDenials *denials = g_new(ExportedDenials, 1);
    *denials = (ExportedDenials){g_strdup(member_text(statement, "policy")),
                                 json_incref(member_get(statement, "keys")),
                                 json_incref(member_get(statement, "decisions"))};
    return denials;
}

/* Takes `key`. */
static Presence presence_at(const ExportedDenials *denials, char *key)
{
    g_autofree char *owned = key;
    const char *state = member_text(denials->keys, digest_text(owned).hex);
    return !state                                          ? PRESENCE_NONE
           : text_equal(state, state_name(STATE_DELISTED)) ? PRESENCE_DELISTED
                                                           : PRESENCE_HIDDEN_DENIED;
}

Presence exported_denials_find(const ExportedDenials *denials, const char *target)
{
    g_autoptr(LookupTarget) parsed = lookup_target_parse(target, NULL);
    Presence presence = PRESENCE_NONE;
    for (Clue clue = CLUE_ID + 1; parsed && presence == PRESENCE_NONE && clue < CLUE_COUNT; clue++)
        /* A package from another registry is not its public namesake. */
        if (parsed->values[clue] && !(parsed->packages[clue] && parsed->packages[clue]->registry))
            presence = presence_at(denials, lookup_target_key(parsed, clue));
    g_autoptr(GPtrArray) templates =
        address_templates_of(parsed && parsed->values[CLUE_URL] ? parsed->values[CLUE_URL] : "");
    for (guint i = 0; presence == PRESENCE_NONE && i < templates->len; i++)
        presence = presence_at(denials, key_for_url(templates->pdata[i]));
    return presence;
}

/* So that nobody can pass an export off as one from before there was such a list. */
static gboolean promise_denials(G_GNUC_UNUSED App *app, G_GNUC_UNUSED gint64 number,
                                G_GNUC_UNUSED Instant now, json_t *manifest,
                                G_GNUC_UNUSED GError **error)
{
    member_set_text(manifest, EXPORTED_DENIALS, STATEMENT_FORMAT);
    return TRUE;
}

const PublishStep denials_step = {promise_denials};
