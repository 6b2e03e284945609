#include "app/attestations/issue.h"

#include "app/attestations/keys.h"
#include "app/find.h"
#include "app/ledger.h"
#include "app/publish.h"
#include "app/registry_key.h"
#include "app/reviews/versions.h"
#include "base/text.h"
#include "formats/attestations/keyring.h"
#include "rules/entry_form.h"
#include "rules/lifecycle.h"
#include "rules/reviews/review_axis.h"
#include "store/reviews/key_store.h"

#include <string.h>

static json_t *predicate_new(const App *app, const Entry *entry, Instant expires_at)
{
    json_t *predicate = json_object();
    member_set_text(predicate, "issuer", settings_text(app->settings, "site.name"));
    member_set_text(predicate, "registry", settings_text(app->settings, "site.url"));
    member_set_text(predicate, "entry", entry->id);
    member_set(predicate, "issued_at", json_instant(app_now(app)));
    member_set(predicate, "expires_at", json_instant(expires_at));
    return predicate;
}

static json_t *seal(App *app, const json_t *statement, GError **error)
{
    g_autoptr(SigningKey) key = app_signing_key(app, error);
    return key ? dsse_seal(statement, key) : NULL;
}

json_t *attest_new_review(App *app, const Entry *entry, const json_t *scorecard,
                          const json_t *version, GError **error)
{
    json_t *predicate = predicate_new(app, entry, member_instant(version, "stale_at"));
    members_copy(predicate, version, "version", "score", "tier", "confidence");

    g_autoptr(json_t) statement = statement_new(PREDICATE_REVIEW, predicate);
    g_autofree char *name = g_strconcat("scorecards/", entry->id, ".json", NULL);
    statement_add_subject(statement, name, member_text(version, "sha256"));
    const json_t *evidence = member_get(scorecard, "evidence");
    for (size_t i = 0; i < json_array_size(evidence); i++) {
        const json_t *item = json_array_get(evidence, i);
        for (const json_t *file = item; file; file = member_get(file, "sidecar")) {
            g_autofree char *file_name = g_strconcat("evidence/", member_text(item, "name"),
                                                     file == item ? "" : ".c2pa", NULL);
            statement_add_subject(statement, file_name, member_text(file, "sha256"));
        }
    }
    return seal(app, statement, error);
}

/* Any row, and so the revocation's own, moves `last_row` without changing the result. */
static Digest result_essence(const json_t *result)
{
    g_autoptr(json_t) essence = json_copy((json_t *)result);
    json_object_del(essence, "last_row");
    return digest_json(essence);
}

/* An earlier version's revocation has only the digest, of the result as it was after some row. */
static gboolean revokes_result(const GPtrArray *rows, guint place, const json_t *result)
{
    const Row *revocation = rows->pdata[place];
    if (!row_is_about(revocation, TOPIC_REVOCATION))
        return FALSE;
    if (member_text(revocation->body, "essence"))
        return text_equal(member_text(revocation->body, "essence"), result_essence(result).hex);
    g_autoptr(json_t) earlier = json_copy((json_t *)result);
    while (place-- > 0) {
        member_set(earlier, "last_row", json_integer(((const Row *)rows->pdata[place])->number));
        if (text_equal(member_text(revocation->body, "sha256"), digest_json(earlier).hex))
            return TRUE;
    }
    return FALSE;
}

/* `sha256` is that of the content, which is `result` unless that is NULL. `*reason` stays NULL when
 * it was not revoked. The caller frees. */
static gboolean find_revocation(App *app, const Entry *entry, const char *sha256,
                                const json_t *result, char **reason, GError **error)
{
    g_autoptr(GPtrArray) rows = find_rows(app, entry, error);
    for (guint i = 0; rows && !*reason && i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (!text_equal(member_text(row->body, "sha256"), sha256) &&
            !(result && revokes_result(rows, i, result)))
            continue;
        if (row_is_about(row, TOPIC_REVOCATION) && !row->retracted_by)
            *reason = g_strdup(member_text(row->body, "reason"));
        if (row_is_about(row, TOPIC_REVIEW) && row->retracted_by)
            *reason = g_strdup("the review was retracted");
    }
    return rows != NULL;
}

static gboolean check_not_revoked(App *app, const Entry *entry, const char *sha256,
                                  const json_t *result, GError **error)
{
    g_autofree char *reason = NULL;
    return find_revocation(app, entry, sha256, result, &reason, error) &&
           (!reason || fail(error, ERROR_NOT_FOUND, "the attestation was revoked: %s", reason));
}

json_t *attest_review(App *app, const Entry *entry, gint64 version, GError **error)
{
    g_autoptr(json_t) review = review_version(app, entry, version, error);
    if (!review || !check_not_revoked(app, entry, member_text(review, "sha256"), NULL, error))
        return NULL;
    if (!member_get(review, "attestation"))
        return fail_null(error, ERROR_NOT_FOUND,
                         "the review of '%s' is another publisher's, so this registry does not "
                         "sign it",
                         entry->id);

    g_autoptr(json_t) envelope = document_get(app, member_text(review, "attestation"), error);
    g_autofree char *key_id = envelope ? registry_key_id(app, error) : NULL;
    if (!key_id)
        return NULL;
    const json_t *signature = json_array_get(member_get(envelope, "signatures"), 0);
    if (text_equal(member_text(signature, "keyid"), key_id))
        return g_steal_pointer(&envelope);
    g_autoptr(SigningKey) key = app_signing_key(app, error);
    if (!key)
        return NULL;
    dsse_countersign(envelope, key);
    return g_steal_pointer(&envelope);
}

static void add_result_evidence(json_t *statement, const Entry *entry)
{
    g_autoptr(json_t) state = entry_to_json(entry);
    statement_add_subject(statement, "evidence/claims", digest_json(entry->claims).hex);
    statement_add_subject(statement, "evidence/signals",
                          digest_json(json_object_get(state, "signals")).hex);
    for (const Axis *const *axis = axes; *axis; axis++) {
        const json_t *held = member_get(member_get(state, "axes"), (*axis)->name);
        g_autofree char *name = g_strconcat("evidence/", (*axis)->name, NULL);
        if (held)
            statement_add_subject(statement, name, digest_json(held).hex);
    }
    if (entry_review(entry))
        statement_add_subject(statement, "evidence/scorecard", entry_review(entry)->sha256);
}

json_t *attest_result(App *app, const Entry *entry, GError **error)
{
    if (!entry_is_public(entry))
        return fail_null(error, ERROR_NOT_FOUND, "'%s' is not public, so it has no attestation",
                         entry->id);
    g_autoptr(json_t) result = published_document(entry);
    Digest digest = digest_json(result);
    if (!check_not_revoked(app, entry, digest.hex, result, error))
        return NULL;

    gint64 days = settings_integer(app->settings, "attestations.valid_days");
    json_t *predicate = predicate_new(app, entry, app_now(app) + days * DAY_SECONDS);
    member_set(predicate, "result", json_incref(result));
    g_autoptr(json_t) statement = statement_new(PREDICATE_RESULT, predicate);
    g_autofree char *name = g_strconcat("results/", entry->id, ".json", NULL);
    statement_add_subject(statement, name, digest.hex);
    add_result_evidence(statement, entry);
    return seal(app, statement, error);
}

static gboolean add_status(App *app, json_t *predicate, const char *sha256, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(Entry) entry = find_public_entry(app, member_text(predicate, "entry"), &problem);
    if (!entry && error_code(problem) != ERROR_NOT_FOUND) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    if (!entry) {
        member_set_text(predicate, "status", "withdrawn");
        member_set_text(predicate, "reason", "the registry does not list the entry");
        return TRUE;
    }

    g_autofree char *reason = NULL;
    if (!find_revocation(app, entry, sha256, NULL, &reason, error))
        return FALSE;
    g_autoptr(json_t) result = published_document(entry);
    gboolean is_current = text_equal(sha256, digest_json(result).hex) ||
                          (entry_review(entry) && text_equal(sha256, entry_review(entry)->sha256));
    member_set_text(predicate, "status",
                    reason       ? "revoked"
                    : is_current ? "current"
                                 : "superseded");
    member_set_text(predicate, "reason", reason);
    return TRUE;
}

static gboolean is_hex(const char *text, size_t shortest, size_t longest)
{
    size_t length = strspn(text, "0123456789abcdef");
    return !text[length] && length >= shortest && length <= longest;
}

json_t *attest_status(App *app, const char *entry_id, const char *sha256, const char *nonce,
                      GError **error)
{
    const size_t digits = sizeof(Digest) - 1;
    if (!is_hex(sha256, digits, digits) || (nonce && !is_hex(nonce, 1, digits)))
        return fail_null(error, ERROR_INPUT,
                         "the digest must be 64 lower-case hexadecimal digits, and the nonce at "
                         "most as many");
    json_t *revoked_keys = key_revocations_list(app->store, error);
    if (!revoked_keys)
        return NULL;
    json_t *predicate =
        json_pack("{s:o, s:s?, s:o, s:o}", "entry", json_text(entry_id), "nonce", nonce,
                  "checked_at", json_instant(app_now(app)), "revoked_keys", revoked_keys);
    g_autoptr(json_t) statement = statement_new(PREDICATE_STATUS, predicate);
    statement_add_subject(statement, "content", sha256);
    return add_status(app, predicate, sha256, error) ? seal(app, statement, error) : NULL;
}

json_t *attestation_revoke(App *app, const json_t *envelope, const char *reason, GError **error)
{
    g_autoptr(GPtrArray) keys = keys_of_registry(app, error);
    g_autoptr(json_t) statement = keys ? keyring_open(keys, envelope, NULL, error) : NULL;
    if (!statement)
        return NULL;
    if (!statement_is(statement, PREDICATE_REVIEW) && !statement_is(statement, PREDICATE_RESULT))
        return fail_null(error, ERROR_INPUT, "it attests neither a review nor a result");

    const char *id = member_text(member_get(statement, "predicate"), "entry");
    g_autoptr(json_t) body =
        json_pack("{s:s, s:o}", "sha256", statement_subject_digest(statement, 0), "reason",
                  json_text(reason));
    const json_t *result = member_get(member_get(statement, "predicate"), "result");
    if (result)
        member_set_text(body, "essence", result_essence(result).hex);
    Row row = {ROW_DECISION, TOPIC_REVOCATION, app->operator_name, body};
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(Entry) entry = transaction ? find_entry(app, id, error) : NULL;
    return entry && ledger_append(app, entry, &row, error) && transaction_commit(transaction, error)
               ? g_steal_pointer(&statement)
               : NULL;
}
