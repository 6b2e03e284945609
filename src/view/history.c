#include "view/history.h"

#include "app/find.h"
#include "base/message.h"
#include "base/text.h"
#include "rules/battery/verification.h"
#include "rules/fold.h"
#include "rules/register/register.h"
#include "rules/summary.h"
#include "view/local_time.h"
#include "view/plain_words.h"

/* The caller frees. */
static char *names_in(json_t *object)
{
    g_autoptr(json_t) names = json_array();
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        json_array_append_new(names, json_string(json_object_iter_key(at)));
    return json_list_join(names, ", ");
}

static json_t *summarise_claims(const Row *row)
{
    if (member_text(row->body, "admitted")) {
        g_autofree char *way = g_strdelimit(g_strdup(member_text(row->body, "admitted")), "_", ' ');
        return message_new(N_("[admitted] Added as %s, by %s"), member_text(row->body, "state"),
                           way);
    }
    if (member_get(row->body, "former_repos"))
        return json_text(N_("A former name of its repository was found"));
    g_autofree char *fields = names_in(member_get(row->body, "fields"));
    return message_new(member_is_true(row->body, "renamed")
                           ? N_("[renamed] Renamed: %s")
                           : N_("[claims_changed] Claims changed: %s"),
                       fields);
}

static json_t *summarise_values(const App *app, const Row *row)
{
    size_t count = json_object_size(member_get(row->body, "signals"));
    const char *unit = count == 1 ? "signal" : "signals";
    Instant observed_at = member_instant(row->body, "observed_at");
    if (member_is_true(row->body, "imported"))
        return message_new(
            N_("[signals_imported] Imported %zu %s, observed on %.10s"), count, unit,
            site_day(app, observed_at == INSTANT_UNKNOWN ? row->at : observed_at).text);
    return count > 0 ? message_new(N_("[signals_observed] Observed %zu %s at %s"), count, unit,
                                   row->actor)
                     : message_new(N_("[signals_checked] Checked at %s"), row->actor);
}

static json_t *summarise_signals(const App *app, const Row *row)
{
    g_autofree char *lacking = names_in(member_get(row->body, "outcomes"));
    json_t *values = summarise_values(app, row);
    return *lacking ? message_new(N_("[signals_lacking] %p; no value for %s"), values, lacking)
                    : values;
}

/* NULL for a row that the public is not told of. */
static json_t *public_summary(const App *app, const Row *row)
{
    if (row_is_about(row, TOPIC_CLAIMS))
        return summarise_claims(row);
    if (row_is_about(row, TOPIC_SIGNALS))
        return summarise_signals(app, row);
    if (row_is_about(row, TOPIC_SUMMARY))
        return json_text(N_("Older observations and runs were summed up here, and removed"));
    if (row_is_about(row, TOPIC_STATE))
        return message_new(N_("[state_set] State set to %s"), member_text(row->body, "to"));
    if (row_is_about(row, TOPIC_LINK))
        return json_text(member_is_true(row->body, "confirmed")
                             ? N_("Its repository and packages were confirmed as its own")
                             : N_("Its repository and packages are not confirmed as its own"));
    json_t *summary = NULL;
    for (const Axis *const *axis = axes; *axis && !summary; axis++)
        summary = (*axis)->summarise ? (*axis)->summarise(row) : NULL;
    return summary;
}

static json_t *plain_claims(const Row *row)
{
    if (member_text(row->body, "admitted"))
        return json_text(N_("It was added"));
    if (member_get(row->body, "former_repos") || member_is_true(row->body, "renamed"))
        return json_text(N_("Its repository was found to have been renamed"));
    g_autofree char *fields = fields_in_words(member_get(row->body, "fields"));
    return message_new(N_("[listing_changed] Its listing changed: %s"), fields);
}

static json_t *plain_signals(const Row *row)
{
    json_t *lacking = member_get(row->body, "outcomes");
    g_autofree char *fields = fields_in_words(lacking);
    const char *source = source_in_words(row->actor);
    return json_object_size(lacking) > 0
               ? message_new(
                     N_("[evidence_lacking] Evidence was sought from %s, which gave none on: %s"),
                     source, fields)
               : message_new(N_("[evidence_collected] Evidence was collected from %s"), source);
}

static json_t *plain_inspection(const json_t *listing)
{
    return member_is_true(listing, "complete")
               ? message_new(N_("[tools_read] Its tools were read: %d in all"),
                             (int)member_number(listing, "tool_count", 0))
               : json_text(N_("Its tools could not all be read"));
}

/* NULL where the public summary is plain enough. */
static json_t *plain_summary(const Row *row)
{
    if (row_is_about(row, TOPIC_CLAIMS))
        return plain_claims(row);
    if (row_is_about(row, TOPIC_SIGNALS) && !member_is_true(row->body, "imported"))
        return plain_signals(row);
    if (row_is_about(row, TOPIC_STATE))
        return json_text(state_in_words(member_text(row->body, "to")));
    if (row_is_about(row, TOPIC_BATTERY))
        return message_new(N_("[checks_ran] The automated checks ran. %p"),
                           member_message(row->body, "reason"));
    return row_is_about(row, TOPIC_INSPECTION) ? plain_inspection(member_get(row->body, "listing"))
                                               : NULL;
}

static json_t *private_summary(const Row *row)
{
    if (row_is_about(row, TOPIC_HIDING))
        return json_text(member_is_true(row->body, "hidden") ? "Hidden" : "No longer hidden");
    if (row_is_about(row, TOPIC_RETRACTION))
        return message_new(N_("[retracted] Retracted row %ld"),
                           (long)member_integer(row->body, "row", 0));
    return json_text(row->topic);
}

static json_t *describe_row(const App *app, const Row *row, json_t *events, Audience audience)
{
    g_autoptr(json_t) summary = audience == AUDIENCE_READER ? plain_summary(row) : NULL;
    if (!summary)
        summary = public_summary(app, row);
    for (size_t i = 0; audience == AUDIENCE_READER && i < json_array_size(events); i++)
        event_put_plainly(json_array_get(events, i));
    if (audience != AUDIENCE_OPERATOR && (!summary || row->retracted_by))
        return NULL;
    if (!summary)
        summary = private_summary(row);

    for (size_t i = json_array_size(events); i-- > 0;)
        if (text_equal(member_text(json_array_get(events, i), "summary"), message_text(summary)))
            json_array_remove(events, i);
    json_t *item =
        json_pack("{s:I, s:o, s:s, s:s}", "row", (json_int_t)row->number, "at",
                  json_instant(row->at), "type", row_type_name(row->type), "topic", row->topic);
    member_set_message(item, "summary", g_steal_pointer(&summary));
    member_set(item, "events", json_incref(events));
    if (audience == AUDIENCE_OPERATOR) {
        member_set_text(item, "by", row->actor);
        member_set_text(item, "reason", member_text(row->body, "reason"));
        member_set(item, "retracted_by",
                   row->retracted_by ? json_integer(row->retracted_by) : NULL);
        member_set(item, "body", json_incref(row->body));
    }
    return item;
}

/* Describes the rows from `start` that have numbers below `before`, oldest first. */
static json_t *describe_rows(const App *app, const char *id, const GPtrArray *rows, guint start,
                             gint64 before, Audience audience)
{
    json_t *history = json_array();
    gint64 summarised = summary_position(rows);
    g_autoptr(Entry) replayed = entry_new(id);
    for (guint i = 0; i < rows->len && ((const Row *)rows->pdata[i])->number < before; i++) {
        const Row *row = rows->pdata[i];
        g_autoptr(json_t) events = i >= start ? json_array() : NULL;
        if (!row->retracted_by)
            entry_apply(replayed, row, row->number > summarised ? events : NULL);
        /* The first row's summary says as much. */
        if (text_equal(member_text(json_array_get(events, 0), "kind"), "added"))
            json_array_remove(events, 0);
        json_t *item = events ? describe_row(app, row, events, audience) : NULL;
        if (item)
            json_array_append_new(history, item);
    }
    return history;
}

json_t *history_of(App *app, const Entry *entry, Audience audience, GError **error)
{
    g_autoptr(GPtrArray) rows = find_rows(app, entry, error);
    return rows ? describe_rows(app, entry->id, rows, 0, G_MAXINT64, audience) : NULL;
}

static gboolean is_told(const App *app, const Row *row, Audience audience)
{
    if (audience == AUDIENCE_OPERATOR || row->retracted_by)
        return audience == AUDIENCE_OPERATOR;
    if (row_is_about(row, TOPIC_SIGNALS))
        return TRUE;
    g_autoptr(json_t) no_events = json_array();
    g_autoptr(json_t) item = describe_row(app, row, no_events, audience);
    return item != NULL;
}

json_t *history_page(App *app, const Entry *entry, const HistoryPage *page, gboolean *has_more,
                     GError **error)
{
    g_autoptr(GPtrArray) rows = find_rows(app, entry, error);
    if (!rows)
        return NULL;
    guint start = rows->len;
    *has_more = FALSE;
    for (size_t count = 0, i = rows->len; i-- > 0 && !*has_more;) {
        const Row *row = rows->pdata[i];
        if (row->number < page->before && is_told(app, row, page->audience) &&
            !(*has_more = ++count > page->limit))
            start = (guint)i;
    }
    g_autoptr(json_t) told =
        describe_rows(app, entry->id, rows, start, page->before, page->audience);
    json_t *newest_first = json_array();
    for (size_t i = json_array_size(told); i-- > 0;)
        json_array_append(newest_first, json_array_get(told, i));
    return newest_first;
}
