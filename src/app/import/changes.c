#include "app/import/changes.h"

#include "base/text.h"
#include "rules/fold.h"
#include "rules/lifecycle.h"
#include "rules/signal_fold.h"
#include "store/record_store.h"

gboolean is_its_repo(const Entry *entry, const char *repo)
{
    const char *present = entry_claim(entry, "repo");
    gboolean found = present && g_ascii_strcasecmp(present, repo) == 0;
    for (size_t i = 0; !found && i < json_array_size(entry->former_repos); i++)
        found = g_ascii_strcasecmp(json_string_value(json_array_get(entry->former_repos, i)),
                                   repo) == 0;
    return found;
}

json_t *changed_claims(const Entry *entry, json_t *claims)
{
    json_t *changes = json_object();
    const char *field;
    json_t *value;
    json_object_foreach(claims, field, value) {
        if (text_equal(field, "id") ||
            json_same(member_get(claims, field), member_get(entry->claims, field)))
            continue;
        if (text_equal(field, "kind") && text_equal(json_string_value(value), entry_kind(entry)))
            continue;
        if (text_equal(field, "listing_status") && entry->first_row &&
            text_equal(json_string_value(value), state_name(lifecycle_state(entry))))
            continue;
        if (text_equal(field, "repo") && json_is_string(value) &&
            is_its_repo(entry, json_string_value(value)))
            continue;
        json_object_set(changes, field, value);
    }
    return changes;
}

/* Evidence that the entry dropped with its old repository or package is not known any more. */
static void forget_dropped(const Entry *entry, json_t *known)
{
    for (int id = 0; id < SIGNAL_COUNT; id++)
        if (!entry->signals[id].source)
            json_object_del(known, signal_definitions[id].name);
}

/* As in an export of the entry, which has one of its signals' dates for them all. */
static gboolean repeats_entry(const Entry *entry, json_t *signals, Instant observed_at)
{
    gboolean has_its_date = FALSE;
    const char *name;
    json_t *value;
    json_object_foreach(signals, name, value) {
        int id = signal_find(name);
        if (id < 0 || !json_same(value, entry->signals[id].value))
            return FALSE;
        has_its_date |= entry->signals[id].observed_at == observed_at;
    }
    return has_its_date;
}

static gboolean names_misdated(const Entry *entry, const json_t *signals, Instant now)
{
    for (int id = 0; id < SIGNAL_COUNT; id++)
        if (member_get(signals, signal_definitions[id].name) &&
            signal_is_misdated(&entry->signals[id], now))
            return TRUE;
    return FALSE;
}

gboolean evidence_is_known(App *app, const Entry *entry, json_t *signals, Instant observed_at,
                           gboolean *known, GError **error)
{
    *known = FALSE;
    if (names_misdated(entry, signals, app_now(app)))
        return TRUE;
    *known = repeats_entry(entry, signals, observed_at);
    if (*known)
        return TRUE;
    g_autoptr(GPtrArray) rows = record_rows_of(app->store, entry->id, RECORD_END, error);
    if (!rows)
        return FALSE;
    g_autoptr(json_t) last_imported = json_object();
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (i > 0 && !row->retracted_by && row_changes_subject(row)) {
            g_autoptr(GPtrArray) so_far = g_ptr_array_copy(rows, NULL, NULL);
            g_ptr_array_set_free_func(so_far, NULL);
            g_ptr_array_set_size(so_far, (gint)i + 1);
            g_autoptr(Entry) then = entry_fold(entry->id, so_far);
            forget_dropped(then, last_imported);
        }
        if (row_is_about(row, TOPIC_SIGNALS) && member_is_true(row->body, "imported") &&
            (!observed_at || observed_at == member_instant(row->body, "observed_at")))
            json_object_update(last_imported, member_get(row->body, "signals"));
    }
    *known = TRUE;
    const char *name;
    json_t *value;
    json_object_foreach(signals, name, value) {
        *known &= json_same(value, member_get(last_imported, name));
    }
    return TRUE;
}

json_t *moves_toward(const Entry *entry, State wanted)
{
    json_t *moves = json_array();
    State at = lifecycle_state(entry);
    if (entry->operator_decided || entry->decided_state == wanted)
        return moves;

    static const State way_in[] = {STATE_DISCOVERED, STATE_CANDIDATE, STATE_LISTED};
    for (size_t i = 0; i + 1 < G_N_ELEMENTS(way_in); i++)
        if (at == way_in[i] && !lifecycle_check_move(at, wanted, NULL)) {
            at = way_in[i + 1];
            json_array_append_new(moves, json_string(state_name(at)));
        }
    if (lifecycle_check_move(at, wanted, NULL))
        json_array_append_new(moves, json_string(state_name(wanted)));
    else
        json_array_clear(moves);
    return moves;
}
