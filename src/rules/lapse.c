#include "rules/lapse.h"

#include "base/text.h"
#include "rules/battery/verification.h"
#include "rules/reviews/review_axis.h"

static json_t *summarise(const Row *row)
{
    if (!row_is_about(row, TOPIC_LAPSE))
        return NULL;
    gboolean is_review = text_equal(member_text(row->body, "what"), "review");
    return message_new(is_review
                           ? N_("[review_lapsed] Its review became stale on %p")
                           : N_("[pass_lapsed] Its pass of the automated checks ran out on %p"),
                       message_date(member_instant(row->body, "at")));
}

typedef enum {
    LAPSE_OF_PASS,
    LAPSE_OF_REVIEW,
    LAPSE_KINDS,
} LapseKind;

static const char *const kind_names[LAPSE_KINDS] = {"verification", "review"};

/* The latest of each kind that is in the record; 0 for none. */
typedef struct {
    Instant at[LAPSE_KINDS];
} Lapses;

static void read_state(void *state, const json_t *json)
{
    for (int kind = 0; kind < LAPSE_KINDS; kind++)
        if (member_get(json, kind_names[kind]))
            ((Lapses *)state)->at[kind] = member_instant(json, kind_names[kind]);
}

static void write_state(json_t *json, const void *state)
{
    const Lapses *lapses = state;
    for (int kind = 0; kind < LAPSE_KINDS; kind++)
        if (lapses->at[kind])
            member_set(json, kind_names[kind], json_instant(lapses->at[kind]));
}

static const StateForm form = {sizeof(Lapses), read_state, write_state};

static void apply(void *state, const Row *row, G_GNUC_UNUSED const Entry *entry, json_t *events)
{
    int kind = row_is_about(row, TOPIC_LAPSE)
                   ? text_position(member_text(row->body, "what"), kind_names, LAPSE_KINDS)
                   : -1;
    if (kind < 0)
        return;
    ((Lapses *)state)->at[kind] = member_instant(row->body, "at");
    member_set_text(events_add(events, "lapsed", summarise(row)), "what", kind_names[kind]);
}

const Axis lapse_axis = {"lapses", .form = &form, .apply = apply, .summarise = summarise};

/* INSTANT_UNKNOWN when there is nothing of that kind to run out. */
static Instant end_of(LapseKind kind, const Entry *entry, const RuleContext *context)
{
    if (kind == LAPSE_OF_PASS)
        return verification_expires_at(entry, context);
    return entry_review(entry) ? entry_review(entry)->stale_at : INSTANT_UNKNOWN;
}

json_t *lapse_next(const Entry *entry, const Settings *settings)
{
    const Lapses *recorded = entry_axis_state(entry, lapse_axis.name);
    const char *what = NULL;
    Instant first = G_MAXINT64;
    for (LapseKind kind = 0; kind < LAPSE_KINDS; kind++) {
        /* Asked as at the start of time, when a pass has not yet run out and so tells when it will.
         */
        Instant end = end_of(kind, entry, &(RuleContext){0, settings});
        if (end != INSTANT_UNKNOWN && end < first && !(recorded && recorded->at[kind] == end)) {
            what = kind_names[kind];
            first = end;
        }
    }
    return what ? json_pack("{s:s, s:o}", "what", what, "at", json_instant(first)) : NULL;
}

Instant lapse_after(const Entry *entry, const RuleContext *context)
{
    Instant first = G_MAXINT64;
    for (LapseKind kind = 0; kind < LAPSE_KINDS; kind++) {
        Instant end = end_of(kind, entry, context);
        if (end > context->now)
            first = MIN(first, end);
    }
    return first;
}
