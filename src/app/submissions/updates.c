#include "app/submissions/updates.h"

#include "app/battery/runs.h"
#include "app/find.h"
#include "app/rewrites.h"
#include "app/submissions/resemblance.h"
#include "rules/submissions/domain.h"
#include "store/admin/update_store.h"

gboolean update_hold(App *app, const Entry *entry, json_t *given, gboolean *is_held, GError **error)
{
    g_autoptr(json_t) earlier = NULL;
    if (!update_store_of_entry(app->store, entry->id, &earlier, error))
        return FALSE;
    g_autoptr(json_t) changes = earlier ? json_copy(member_get(earlier, "changes")) : json_object();
    const char *field;
    json_t *value;
    json_object_foreach(given, field, value) {
        if (json_same(member_get(entry->claims, field), member_get(given, field)))
            json_object_del(changes, field);
        else
            json_object_set(changes, field, value);
    }
    json_object_del(changes, "id");
    *is_held = json_object_size(changes) > 0;
    return json_same(changes, member_get(earlier, "changes")) ||
           update_store_put(app->store, entry->id, changes, app_now(app), error);
}

static json_t *describe(const json_t *stored, const Entry *entry)
{
    json_t *changes = json_array();
    const char *field;
    json_t *value;
    json_object_foreach(member_get(stored, "changes"), field, value) {
        json_array_append_new(changes, json_pack("{s:s, s:O?, s:O}", "field", field, "from",
                                                 member_get(entry->claims, field), "to", value));
    }
    json_t *update = json_copy((json_t *)stored);
    member_set_text(update, "name", entry_name(entry));
    member_set(update, "changes", changes);
    return update;
}

json_t *updates_list(App *app, gint64 after, int limit, GError **error)
{
    g_autoptr(json_t) updates = update_store_page(app->store, after, limit, error);
    for (size_t i = 0; i < json_array_size(updates); i++) {
        const json_t *stored = json_array_get(updates, i);
        g_autoptr(Entry) entry = find_entry(app, member_text(stored, "id"), error);
        if (!entry)
            return NULL;
        json_array_set_new(updates, i, describe(stored, entry));
    }
    return g_steal_pointer(&updates);
}

gboolean update_of_entry(App *app, const Entry *entry, json_t **update, GError **error)
{
    g_autoptr(json_t) stored = NULL;
    gboolean is_read = update_store_of_entry(app->store, entry->id, &stored, error);
    *update = stored ? describe(stored, entry) : NULL;
    return is_read;
}

static gboolean flag_lookalikes(App *app, Entry *entry, GError **error)
{
    g_autoptr(json_t) matches = resemblance_search(app, entry->claims, entry, error);
    return matches && resemblance_record(app, entry, matches, error);
}

/* The claims stay the publisher's word, so the row carries their domain. */
static gboolean apply(App *app, Entry *entry, json_t *changes, GError **error)
{
    g_autofree char *domain = g_strdup(entry_claim(entry, CLAIM_DOMAIN));
    g_autoptr(json_t) body =
        json_pack("{s:O, s:s}", "fields", changes, "accepted_by", app->operator_name);
    return rewrite_take_claims(app, entry, &(Row){ROW_CLAIM, TOPIC_CLAIMS, domain, body}, error) &&
           (!resemblance_may_change(changes) || flag_lookalikes(app, entry, error)) &&
           battery_request_run(app, entry->id, error);
}

json_t *update_settle(App *app, gint64 number, const char *refusal, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(json_t) stored = NULL;
    if (!transaction || !update_store_get(app->store, number, &stored, error))
        return NULL;
    if (!stored)
        return fail_null(error, ERROR_NOT_FOUND,
                         "update %" G_GINT64_FORMAT " is not waiting; it may have been settled, or "
                         "replaced by a later one",
                         number);
    g_autoptr(Entry) entry = find_entry(app, member_text(stored, "id"), error);
    if (!entry)
        return NULL;
    g_autoptr(json_t) update = describe(stored, entry);
    if ((!refusal && !apply(app, entry, member_get(stored, "changes"), error)) ||
        !update_store_put_refusal(app->store, entry->id, refusal, app_now(app), error) ||
        !update_store_put(app->store, entry->id, NULL, INSTANT_UNKNOWN, error) ||
        !transaction_commit(transaction, error))
        return NULL;
    return g_steal_pointer(&update);
}

gboolean update_tell_publisher(App *app, const Entry *entry, json_t *answer, GError **error)
{
    g_autoptr(json_t) held = NULL;
    g_autoptr(json_t) refusal = NULL;
    if (!update_store_of_entry(app->store, entry->id, &held, error) ||
        !update_store_get_refusal(app->store, entry->id, &refusal, error))
        return FALSE;
    if (held)
        member_set(answer, "update_held", json_true());
    if (refusal)
        json_object_set(answer, "update_declined", refusal);
    return TRUE;
}
