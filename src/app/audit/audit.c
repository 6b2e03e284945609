#include "app/audit/audit.h"

#include "app/attestations/keys.h"
#include "app/attestations/verify.h"
#include "app/audit/chain.h"
#include "app/audit/recompute.h"
#include "app/audit/signed_entries.h"
#include "app/audit/storage.h"
#include "app/publish.h"
#include "app/retention/horizon.h"
#include "store/blob_store.h"
#include "store/publication_store.h"
#include "store/record_store.h"

/* The list of keys in the database proves nothing: whoever can alter a publication can add to it.
 */
static json_t *trusted_keys(App *app, const json_t *key_paths, GError **error)
{
    if (json_array_size(key_paths) > 0)
        return pinned_keys_read(key_paths, error);
    g_autofree char *path = app_path(app, SIGNING_KEY_FILE);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return fail_null(error, ERROR_UNAVAILABLE,
                         "the data folder has no signing key; give the public key with --key");
    g_autoptr(SigningKey) key = signing_key_open(path, error);
    g_autofree char *pem = key ? signing_key_public_pem(key) : NULL;
    return pem ? json_pack("[s]", pem) : NULL;
}

static gboolean check_chain(App *app, const json_t *key_paths, gint64 count, GArray *milestones,
                            GError **error)
{
    g_autoptr(json_t) pinned = trusted_keys(app, key_paths, error);
    g_autoptr(json_t) keys = pinned ? key_history(app, error) : NULL;
    if (!keys)
        return FALSE;
    g_auto(Chain) chain;
    chain_init(&chain, pinned, member_get(keys, "rotations"), member_get(keys, "revoked_keys"));
    for (gint64 number = 1; number <= count; number++) {
        g_autoptr(json_t) publication = NULL;
        if (!publication_get(app->store, number, &publication, error) ||
            !chain_take(&chain, publication, error))
            return FALSE;
        const json_t *manifest = member_get(publication, "manifest");
        Milestone milestone = {member_integer(manifest, "position", 0),
                               methods_named(member_get(manifest, "methods"))};
        const char *entries = member_text(manifest, "entries_digest");
        g_strlcpy(milestone.entries.hex, entries ? entries : "", sizeof milestone.entries.hex);
        g_array_append_val(milestones, milestone);
    }
    return chain_finish(&chain, error);
}

static gboolean check_signed_parts(App *app, gint64 number, GError **error)
{
    g_autoptr(json_t) publication = NULL;
    if (!publication_get(app->store, number, &publication, error))
        return FALSE;
    for (const PublishStep *const *step = publish_steps; *step; step++)
        if ((*step)->audit && !(*step)->audit(app, member_get(publication, "manifest"), error))
            return FALSE;
    return TRUE;
}

gboolean audit_registry(App *app, const json_t *key_paths, AuditCounts *counts, GError **error)
{
    *counts = (AuditCounts){0};
    g_autoptr(json_t) latest = NULL;
    gint64 head;
    g_autoptr(Transaction) moment = store_begin_read(app->store, error);
    if (!moment || !publication_get(app->store, PUBLICATION_LATEST, &latest, error) ||
        !record_head(app->store, &head, error))
        return FALSE;
    counts->publications = member_integer(latest, "number", 0);

    Horizon horizon = horizon_in(member_get(latest, "manifest"));
    gint64 first = MAX(horizon.entries_from, 1);
    counts->chain_only = first - 1;
    counts->unsigned_rows = head - member_integer(member_get(latest, "manifest"), "position", 0);

    g_autoptr(GArray) milestones = g_array_new(FALSE, FALSE, sizeof(Milestone));
    g_autoptr(Store) derived = store_open("", error);
    if (!derived ||
        (latest && !check_chain(app, key_paths, counts->publications, milestones, error)) ||
        !recompute_entries(app, milestones, derived, counts, error) ||
        !check_signed_entries(app->store, milestones, first, error) ||
        !horizon_check_record(app->store, &horizon, counts->publications, error))
        return FALSE;
    for (gint64 number = first; number <= counts->publications; number++)
        if (!check_signed_parts(app, number, error))
            return FALSE;
    return blobs_check(app->store, error) && audit_derived_tables(app, derived, error);
}
