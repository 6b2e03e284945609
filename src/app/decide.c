#include "app/decide.h"

#include "app/company/decisions.h"
#include "app/find.h"
#include "app/ledger.h"
#include "base/clock.h"
#include "base/text.h"
#include "rules/fold.h"
#include "rules/lifecycle.h"
#include "rules/signal_fold.h"
#include "store/record_store.h"

char *decision_reason(const char *given, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(given ? given : "", -1);
    g_autofree char *trimmed = text_trim(valid);
    return *trimmed ? g_steal_pointer(&trimmed)
                    : fail_null(error, ERROR_INPUT, "a decision needs a reason");
}

static gboolean add_reason(json_t *body, const char *given, GError **error)
{
    g_autofree char *reason = decision_reason(given, error);
    member_set_text(body, "reason", reason);
    return reason != NULL;
}

gboolean decision_record(App *app, Entry *entry, const char *topic, json_t *body,
                         const char *reason, GError **error)
{
    Row row = {ROW_DECISION, topic, app->operator_name, body};
    return add_reason(body, reason, error) && ledger_append(app, entry, &row, error);
}

Entry *decide_state(App *app, const char *reference, State to, const char *reason, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(Entry) entry = transaction ? find_entry(app, reference, error) : NULL;
    if (!entry)
        return NULL;
    if (!lifecycle_check_move(lifecycle_state(entry), to, error)) {
        g_prefix_error(error, "%s: ", entry->id);
        return NULL;
    }
    g_autoptr(json_t) body = json_pack("{s:s}", "to", state_name(to));
    if (!decision_record(app, entry, TOPIC_STATE, body, reason, error) ||
        !transaction_commit(transaction, error))
        return NULL;
    return g_steal_pointer(&entry);
}

Entry *decide_hidden(App *app, const char *reference, gboolean hidden, const char *reason,
                     GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(Entry) entry = transaction ? find_entry(app, reference, error) : NULL;
    if (!entry)
        return NULL;
    /* Hiding what its publisher withdrew is a change: the publisher can no longer bring it back. */
    if (entry->hidden == hidden && !entry->hidden_via) {
        app_notice(app, "%s was %s; nothing was recorded", entry->id,
                   hidden ? "hidden already" : "not hidden");
        return g_steal_pointer(&entry);
    }
    g_autoptr(json_t) body = json_pack("{s:b}", "hidden", hidden);
    if (!decision_record(app, entry, TOPIC_HIDING, body, reason, error) ||
        !transaction_commit(transaction, error))
        return NULL;
    return g_steal_pointer(&entry);
}

/* Without the row, each later move must still start from a state that allows it. */
static gboolean check_later_moves(const char *id, const GPtrArray *rows, const Row *withdrawn,
                                  GError **error)
{
    g_autoptr(Entry) entry = entry_new(id);
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (row == withdrawn || row->retracted_by)
            continue;
        State from = entry->decided_state;
        entry_apply(entry, row, NULL);
        if (row->number > withdrawn->number && row_is_about(row, TOPIC_STATE) &&
            !lifecycle_check_move(from, entry->decided_state, NULL))
            return fail(
                error, ERROR_CONFLICT,
                "without it, row %" G_GINT64_FORMAT
                " would move %s from %s to %s, which is not allowed; retract that row first",
                row->number, id, state_name(from), state_name(entry->decided_state));
    }
    return TRUE;
}

/* Evidence about the repository or package that the row named would pass to the one before it. */
static gboolean check_later_evidence(const GPtrArray *rows, guint place, GError **error)
{
    for (guint i = place + 1; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (!row->retracted_by && row_is_about(row, TOPIC_SIGNALS) &&
            json_object_size(member_get(row->body, "signals")) > 0)
            return fail(error, ERROR_CONFLICT,
                        "the evidence in row %" G_GINT64_FORMAT
                        " is about what it named; retract that row first, or import the right "
                        "repository or package",
                        row->number);
    }
    return TRUE;
}

static gboolean check_retraction(const char *id, const GPtrArray *rows, gint64 number,
                                 GError **error)
{
    guint place = 0;
    while (((const Row *)rows->pdata[place])->number != number)
        place++;
    const Row *row = rows->pdata[place];
    if (row->retracted_by)
        return fail(error, ERROR_CONFLICT, "row %" G_GINT64_FORMAT " has retracted it already",
                    row->retracted_by);
    if (row_is_about(row, TOPIC_RETRACTION))
        return fail(error, ERROR_CONFLICT,
                    "it is itself a retraction; record the fact or decision again");
    if (place == 0)
        return fail(error, ERROR_CONFLICT,
                    "it added '%s', whose other rows rest on it; hide or delist the entry", id);
    if (row_changes_subject(row))
        return check_later_evidence(rows, place, error);
    return !row_is_about(row, TOPIC_STATE) || check_later_moves(id, rows, row, error);
}

static gboolean retract_for(App *app, const char *id, gint64 number, json_t *body, GError **error)
{
    g_autoptr(GPtrArray) rows = record_rows_of(app->store, id, RECORD_END, error);
    if (!rows)
        return FALSE;
    if (!check_retraction(id, rows, number, error)) {
        g_prefix_error(error, "cannot retract row %" G_GINT64_FORMAT ": ", number);
        return FALSE;
    }
    Row row = {ROW_DECISION, TOPIC_RETRACTION, app->operator_name, body, .at = clock_now()};
    return record_append(app->store, id, &row, error) && ledger_replay(app, id, error);
}

GStrv decide_retraction(App *app, gint64 number, const char *reason, GError **error)
{
    g_autoptr(json_t) body = json_pack("{s:I}", "row", (json_int_t)number);
    if (!add_reason(body, reason, error))
        return NULL;
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_auto(GStrv) owners = transaction ? record_owners_of(app->store, number, error) : NULL;
    if (!owners)
        return NULL;
    g_autoptr(DecisionBook) book = decisions_in_force(app, error);
    if (!book)
        return NULL;
    if (decision_book_get(book, number)) {
        g_autofree char *reference = g_strdup_printf("%" G_GINT64_FORMAT, number);
        g_autoptr(json_t) undone = decision_undo(app, reference, reason, error);
        return undone && transaction_commit(transaction, error) ? g_steal_pointer(&owners) : NULL;
    }
    if (!*owners)
        return fail_null(error, ERROR_CONFLICT,
                         "row %" G_GINT64_FORMAT
                         " belongs to no entry, so there is nothing to withdraw",
                         number);
    for (char **id = owners; *id; id++)
        if (!retract_for(app, *id, number, body, error))
            return NULL;
    return transaction_commit(transaction, error) ? g_steal_pointer(&owners) : NULL;
}
