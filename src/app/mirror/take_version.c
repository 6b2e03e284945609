#include "app/mirror/take_version.h"

#include "base/text.h"
#include "formats/server_json.h"
#include "record/claims.h"
#include "rules/server_versions.h"
#include "store/server_version_store.h"

#define VIA_UPSTREAM "upstream"

static const char *server_member(const json_t *body, const char *key)
{
    return member_text(member_get(body, "server"), key);
}

/* `*body` is NULL when that version is not stored. */
static gboolean stored_version(Store *store, const char *name, const char *version, json_t **body,
                               GError **error)
{
    VersionQuery query = {
        .include_private = TRUE, .include_deleted = TRUE, .name = name, .version = version};
    g_autoptr(json_t) page = server_versions_page(store, &query, error);
    *body = json_incref(member_get(json_array_get(page, 0), "body"));
    return page != NULL;
}

/* A maker's own file knows nothing of what the registry has said of the version, so that stays. */
static gboolean merge_with_stored(json_t *body, json_t *stored)
{
    if (!stored)
        return TRUE;
    if (!member_get(body, "updated_at") && member_get(stored, "updated_at")) {
        g_autoptr(json_t) server = json_incref(member_get(body, "server"));
        json_object_update(body, stored);
        json_object_set(body, "server", server);
    }
    return member_instant(body, "updated_at") >= member_instant(stored, "updated_at") &&
           !json_equal(body, stored);
}

/* The body of the latest version once `body` is taken; `body` itself when all are deleted. */
static json_t *latest_after(Store *store, json_t *body, GError **error)
{
    const char *name = server_member(body, "name");
    const char *version = server_member(body, "version");
    g_autoptr(json_t) versions = server_versions_of(store, name, error);
    if (!versions)
        return NULL;
    for (size_t i = json_array_size(versions); i-- > 0;)
        if (text_equal(member_text(json_array_get(versions, i), "version"), version))
            json_array_remove(versions, i);
    json_t *taken = json_copy(body);
    member_set_text(taken, "version", version);
    json_array_append_new(versions, taken);

    const json_t *latest = latest_version(versions);
    if (!latest || latest == taken)
        return json_incref(body);
    json_t *stored = NULL;
    if (!stored_version(store, name, member_text(latest, "version"), &stored, error))
        return NULL;
    return stored ? stored
                  : fail_null(error, ERROR_UNAVAILABLE,
                              "the versions of %s are damaged; run `assay rebuild`", name);
}

static gboolean follow_deletion(Import *import, Entry *entry, gboolean all_deleted, GError **error)
{
    if (all_deleted ? entry->hidden : !text_equal(entry->hidden_via, VIA_UPSTREAM))
        return TRUE;
    g_autoptr(json_t) body =
        json_pack("{s:b, s:s, s:s}", "hidden", all_deleted, "via", VIA_UPSTREAM, "reason",
                  all_deleted ? "Every version is deleted from its registry"
                              : "Its registry has a version again");
    Row row = {ROW_OBSERVATION, TOPIC_HIDING, import_options(import)->actor, body};
    return import_append(import, entry, &row, error);
}

/* What an earlier version named can still be run, so the list only grows. */
static gboolean claim_targets(Import *import, Entry *entry, const json_t *body, GError **error)
{
    json_t *before = member_get(entry->claims, CLAIM_TARGETS);
    g_autoptr(json_t) targets = before ? json_copy(before) : json_array();
    server_add_targets(member_get(body, "server"), targets);
    if (json_array_size(targets) == json_array_size(before))
        return TRUE;
    g_autoptr(json_t) claim = json_pack("{s:{s:O}}", "fields", CLAIM_TARGETS, targets);
    Row row = {ROW_CLAIM, TOPIC_CLAIMS, import_options(import)->actor, claim};
    return import_append_publishers(import, entry, &row, error);
}

static gboolean take_as_known(Import *import, const json_t *body, gboolean is_repeat,
                              const char *place, GError **error)
{
    g_autoptr(json_t) claims = server_claims(member_get(body, "server"));
    g_autoptr(json_t) identity = json_pack("{s:O, s:O}", "id", member_get(claims, "id"), "identity",
                                           member_get(claims, "identity"));
    g_autoptr(Entry) entry = import_add(import, &(Draft){identity, .place = place}, error);
    return entry && (is_repeat || claim_targets(import, entry, body, error));
}

/* Two makers' files for one version have no dates by which to choose, so the first is kept. */
static gboolean repeats_version(Import *import, const json_t *body)
{
    g_autofree char *key =
        g_strjoin(" ", server_member(body, "name"), server_member(body, "version"), NULL);
    return !member_get(body, "updated_at") && import_meets_again(import, key);
}

gboolean take_server_version(Import *import, json_t *body, const char *place, GError **error)
{
    Store *store = import_app(import)->store;
    g_autoptr(json_t) stored = NULL;
    if (!stored_version(store, server_member(body, "name"), server_member(body, "version"), &stored,
                        error))
        return FALSE;
    gboolean is_repeat = repeats_version(import, body);
    gboolean differs = merge_with_stored(body, stored);
    if (is_repeat && differs)
        app_notice(import_app(import), "%s %s is described twice, and the first is kept",
                   server_member(body, "name"), server_member(body, "version"));
    if (is_repeat || !differs)
        return take_as_known(import, body, is_repeat, place, error);

    g_autoptr(json_t) latest = latest_after(store, body, error);
    if (!latest)
        return FALSE;
    const char *status = member_text(latest, "status");
    g_autoptr(json_t) claims = server_claims(member_get(latest, "server"));
    member_set_text(claims, "registry_status", status);
    g_autoptr(Entry) entry = import_add(import, &(Draft){claims, .place = place}, error);
    Row row = {ROW_CLAIM, TOPIC_SERVER_VERSION, import_options(import)->actor, body};
    return entry && claim_targets(import, entry, body, error) &&
           import_append(import, entry, &row, error) &&
           follow_deletion(import, entry, text_equal(status, STATUS_DELETED), error);
}
