/* What the registry signs, and takes back. */
#include "app/admin/action.h"

#include "app/attestations/issue.h"
#include "app/attestations/keys.h"
#include "app/audit/witness.h"
#include "app/find.h"
#include "app/publish.h"
#include "app/registry_key.h"
#include "app/reviews/draft.h"
#include "base/translatable.h"
#include "formats/attestations/dsse.h"

static json_t *run_publish(App *app, G_GNUC_UNUSED const json_t *input, GError **error)
{
    return publish(app, error);
}

static gboolean finish_publish(App *app, G_GNUC_UNUSED const json_t *publication,
                               G_GNUC_UNUSED GError **error)
{
    witness_note_latest(app);
    return TRUE;
}

static json_t *run_review_publish(App *app, const json_t *input, GError **error)
{
    return draft_publish(app, member_text(input, "id"), FALSE, error);
}

static gboolean finish_review_publish(App *app, const json_t *scorecard,
                                      G_GNUC_UNUSED GError **error)
{
    draft_remove_file(app, scorecard);
    return TRUE;
}

static json_t *named_attestation(App *app, const json_t *input, GError **error)
{
    json_t *envelope = member_get(input, "envelope");
    const char *reference = member_text(input, "id");
    if (!envelope == !reference)
        return fail_null(error, ERROR_INPUT, "give either an \"id\" or an \"envelope\"");
    if (envelope)
        return json_incref(envelope);
    g_autoptr(Entry) entry = find_entry(app, reference, error);
    if (!entry || !registry_key_check(app, error))
        return NULL;
    gint64 version = member_integer(input, "review_version", 0);
    return version > 0 ? attest_review(app, entry, version, error)
                       : attest_result(app, entry, error);
}

static json_t *run_revoke(App *app, const json_t *input, GError **error)
{
    g_autoptr(json_t) envelope = named_attestation(app, input, error);
    g_autoptr(json_t) statement =
        envelope ? attestation_revoke(app, envelope, member_text(input, "reason"), error) : NULL;
    return statement ? json_pack("{s:s, s:s}", "id",
                                 member_text(member_get(statement, "predicate"), "entry"),
                                 "revoked", statement_subject_digest(statement, 0))
                     : NULL;
}

static json_t *run_rotate(App *app, const json_t *input, GError **error)
{
    g_autoptr(json_t) before = keys_document(app, error);
    if (!before ||
        !action_check_unchanged(member_text(input, "key"), member_text(before, "current"), error))
        return NULL;
    return keys_rotate(app, error) ? keys_document(app, error) : NULL;
}

static gboolean finish_rotate(App *app, G_GNUC_UNUSED const json_t *result, GError **error)
{
    return keys_finish_rotation(app, error);
}

static json_t *run_revoke_key(App *app, const json_t *input, GError **error)
{
    return keys_revoke(app, member_text(input, "key"), member_text(input, "reason"), error)
               ? keys_document(app, error)
               : NULL;
}

static const Field no_fields[] = {{0}};
static const Field review_fields[] = {ID_FIELD, {0}};
static const Field revoke_fields[] = {
    {"id"},
    {"review_version", FIELD_NUMBER},
    {"envelope", FIELD_OBJECT, .is_unlogged = TRUE},
    REASON_FIELD,
    {0},
};
static const Field key_fields[] = {{"key", .is_required = TRUE}, REASON_FIELD, {0}};

const Action signing_actions[] = {
    {"publish", N_("Publish"), no_fields, run_publish, .finish = finish_publish, .signs = TRUE},
    {"review-publish", N_("Publish a review"), review_fields, run_review_publish,
     .finish = finish_review_publish, .signs = TRUE},
    {"attestation-revoke", N_("Revoke an attestation"), revoke_fields, run_revoke},
    {"attestation-rotate", N_("Replace the signing key"), key_fields, run_rotate,
     .finish = finish_rotate, .signs = TRUE},
    {"attestation-revoke-key", N_("Revoke a former key"), key_fields, run_revoke_key},
    {0},
};
