#include "app/skills/usage.h"

#include "app/ledger.h"
#include "base/random.h"
#include "rules/skills/skill_state.h"
#include "store/entry_store.h"
#include "store/usage_store.h"

gboolean usage_count(App *app, const char *id, const UsageAction *action, const char *address,
                     gboolean *counted, GError **error)
{
    guchar random[16];
    char fresh_salt[2 * sizeof random + 1];
    random_bytes(random, sizeof random);
    hex_encode(random, sizeof random, fresh_salt);

    gint64 day = app_now(app) / DAY_SECONDS;
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autofree char *salt =
        transaction ? usage_store_salt(app->store, day, fresh_salt, error) : NULL;
    if (!salt)
        return FALSE;
    SkillVisit visit = {day, usage_visitor(salt, address), id, action->name};
    return usage_store_count(app->store, &visit, USAGE_PER_VISITOR_A_DAY, counted, error) &&
           transaction_commit(transaction, error);
}

gboolean usage_record(App *app, GError **error)
{
    g_autoptr(json_t) waiting = usage_store_waiting(app->store, error);
    const char *id;
    json_t *days;
    json_object_foreach(waiting, id, days) {
        g_autoptr(Entry) entry = NULL;
        if (!entry_store_get(app->store, id, &entry, error))
            return FALSE;
        for (size_t i = 0; entry && i < json_array_size(days); i++) {
            Row row = {ROW_OBSERVATION, TOPIC_USAGE, "visitors", json_array_get(days, i)};
            if (!ledger_append(app, entry, &row, error))
                return FALSE;
        }
    }
    return waiting && usage_store_clear(app->store, app_now(app) / DAY_SECONDS, error);
}
