#include "rules/fold.h"

#include "base/text.h"
#include "rules/lifecycle.h"
#include "rules/signal_fold.h"
#include "rules/standing.h"
#include "rules/summary.h"

#include <string.h>

enum {
    LARGEST_STATE = 1024
};

static void take_state(Entry *entry, const char *name, Instant at)
{
    State state;
    if (!state_parse(name, &state, NULL))
        return;
    entry->decided_state = state == STATE_WARNING ? STATE_LISTED : state;
    entry->decided_at = at;
}

static void admit(Entry *entry, const Row *row)
{
    entry->first_row = row->number;
    entry->added_at = entry->decided_at = row->at;
    take_state(entry, member_text(row->body, "state"), row->at);
    if (admission_parse(member_text(row->body, "admitted"), &entry->admitted))
        entry->is_submission = entry->admitted == ADMITTED_BY_DOMAIN_PROOF;
}

static gboolean names_the_same(const json_t *before, const json_t *after)
{
    if (json_is_string(before) && json_is_string(after))
        return g_ascii_strcasecmp(json_string_value(before), json_string_value(after)) == 0;
    return json_same(before, after);
}

static void remember_former_repo(Entry *entry, json_t *repo)
{
    if (!json_list_has(entry->former_repos, json_string_value(repo)))
        json_array_append(entry->former_repos, repo);
}

static void forget_old_subject(Entry *entry, const char *field, json_t *before, gboolean renamed)
{
    gboolean is_repo = text_equal(field, "repo");
    if (is_repo && renamed && before) {
        remember_former_repo(entry, before);
        return;
    }
    if (is_repo)
        json_array_clear(entry->former_repos);
    if (is_repo || g_str_has_suffix(field, "_package"))
        entry->link_confirmed = FALSE;
    /* Evidence that came before its subject was named is taken to be of that subject. */
    if (before || g_str_has_suffix(field, "_registry"))
        signals_forget_for_claim(entry, field);
}

static void take_claims(Entry *entry, const Row *row)
{
    json_t *fields = member_get(row->body, "fields");
    const char *field;
    json_t *value;
    json_object_foreach(fields, field, value) {
        json_t *before = member_get(entry->claims, field);
        if (signals_depend_on_claim(field) && !names_the_same(before, member_get(fields, field)))
            forget_old_subject(entry, field, before, member_is_true(row->body, "renamed"));
        if (json_is_null(value))
            json_object_del(entry->claims, field);
        else
            json_object_set(entry->claims, field, value);
    }
    const json_t *former_repos = member_get(row->body, "former_repos");
    for (size_t i = 0; i < json_array_size(former_repos); i++)
        remember_former_repo(entry, json_array_get(former_repos, i));
}

static void take_move(Entry *entry, const Row *row)
{
    const char *via = member_text(row->body, "via");
    gboolean was_candidate = entry->decided_state == STATE_CANDIDATE;
    take_state(entry, member_text(row->body, "to"), row->at);
    entry->operator_decided |= !via;
    if (!was_candidate || entry->decided_state != STATE_LISTED)
        return;
    if (!via)
        entry->admitted = ADMITTED_BY_REVIEW;
    else if (!admission_parse(via, &entry->admitted))
        entry->admitted = entry->is_submission ? ADMITTED_BY_DOMAIN_PROOF : ADMITTED_BY_IMPORT;
}

static void take_hiding(Entry *entry, const Row *row)
{
    const char *via = member_text(row->body, "via");
    /* Neither a publisher nor an upstream can undo, or take over, what an operator hid. */
    if (via && entry->hidden && !entry->hidden_via)
        return;
    entry->hidden = member_is_true(row->body, "hidden");
    text_replace(&entry->hidden_via, entry->hidden ? via : NULL);
}

static void take_row(Entry *entry, const Row *row)
{
    if (entry->first_row == 0)
        admit(entry, row);
    entry->last_row = row->number;

    if (row_is_about(row, TOPIC_CLAIMS))
        take_claims(entry, row);
    else if (row_is_about(row, TOPIC_SIGNALS))
        signals_observe(entry, row);
    else if (row_is_about(row, TOPIC_STATE))
        take_move(entry, row);
    else if (row_is_about(row, TOPIC_HIDING))
        take_hiding(entry, row);
    else if (row_is_about(row, TOPIC_LINK))
        entry->link_confirmed = member_is_true(row->body, "confirmed");

    if (row_is_about(row, TOPIC_CLAIMS) || row_is_about(row, TOPIC_LINK))
        signals_settle(entry);
    if (row_is_about(row, TOPIC_SIGNALS) && member_text(row->body, "credit"))
        text_replace(&entry->credit, member_text(row->body, "credit"));
}

/* Most axes keep nothing of most rows, so each is lent its first state. */
static void offer_to_axis(const Axis *axis, Entry *entry, const Row *row, json_t *events)
{
    static const char empty[LARGEST_STATE];
    _Alignas(max_align_t) char lent[LARGEST_STATE];
    size_t size = axis->form->size;
    g_assert(size <= LARGEST_STATE);
    void *held = entry_axis_state(entry, axis->name), *state = held ? held : memset(lent, 0, size);
    axis->apply(state, row, entry, events);
    gboolean is_empty = memcmp(state, empty, size) == 0;
    if (held ? is_empty : !is_empty)
        entry_set_axis_state(entry, axis->name, axis->form, held ? NULL : g_memdup2(lent, size));
}

static void offer_to_axes(const Axis *const *chosen, Entry *entry, const Row *row, json_t *events)
{
    for (const Axis *const *axis = chosen; *axis; axis++)
        if ((*axis)->apply)
            offer_to_axis(*axis, entry, row, events);
}

void entry_apply_by(const Axis *const *chosen, Entry *entry, const Row *row)
{
    if (row_is_about(row, TOPIC_SUMMARY)) {
        summary_apply(chosen, entry, row);
        return;
    }
    g_autoptr(json_t) unwanted = json_array();
    take_row(entry, row);
    offer_to_axes(chosen, entry, row, unwanted);
}

void entry_apply(Entry *entry, const Row *row, json_t *events)
{
    if (!events || row_is_about(row, TOPIC_SUMMARY)) {
        entry_apply_by(axes, entry, row);
        return;
    }
    Standing before = standing_of(entry);
    take_row(entry, row);
    standing_report_changes(&before, entry, events);
    /* The rows before it have already been taken without the one that it withdrew. */
    if (row_is_about(row, TOPIC_RETRACTION))
        events_add(events, "corrected",
                   message_new(
                       N_("[row_withdrawn] A row of its record was withdrawn, and its state is %s"),
                       state_name(lifecycle_state(entry))));
    offer_to_axes(axes, entry, row, events);
}

Entry *entry_fold(const char *id, const GPtrArray *rows)
{
    Entry *entry = entry_new(id);
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (!row->retracted_by)
            entry_apply(entry, row, NULL);
    }
    return entry;
}
