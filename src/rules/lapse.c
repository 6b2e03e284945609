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

static void apply(json_t *state, const Row *row, G_GNUC_UNUSED const Entry *entry, json_t *events)
{
    g_autoptr(json_t) summary = summarise(row);
    if (!summary)
        return;
    json_object_set(state, member_text(row->body, "what"), member_get(row->body, "at"));
    json_object_set(events_add(events, "lapsed", g_steal_pointer(&summary)), "what",
                    member_get(row->body, "what"));
}

const Axis lapse_axis = {"lapses", .apply = apply, .summarise = summarise};

json_t *lapse_next(const Entry *entry, const Settings *settings)
{
    /* Asked as at the start of time, when a pass has not yet run out and so tells when it will. */
    g_autoptr(json_t) verification = verification_describe(entry, &(RuleContext){0, settings});
    const struct {
        const char *what;
        Instant at;
    } ends[] = {
        {"verification", member_instant(verification, "expires_at")},
        {"review", member_instant(entry_review(entry), "stale_at")},
    };

    int first = -1;
    for (int i = 0; i < (int)G_N_ELEMENTS(ends); i++) {
        Instant recorded = member_instant(entry_axis_state(entry, lapse_axis.name), ends[i].what);
        if (ends[i].at != INSTANT_UNKNOWN && ends[i].at != recorded &&
            (first < 0 || ends[i].at < ends[first].at))
            first = i;
    }
    return first < 0 ? NULL
                     : json_pack("{s:s, s:o}", "what", ends[first].what, "at",
                                 json_instant(ends[first].at));
}

Instant lapse_after(const Entry *entry, const RuleContext *context)
{
    g_autoptr(json_t) verification = verification_describe(entry, context);
    const Instant ends[] = {member_instant(verification, "expires_at"),
                            member_instant(entry_review(entry), "stale_at")};
    Instant first = G_MAXINT64;
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
        if (ends[i] > context->now)
            first = MIN(first, ends[i]);
    return first;
}
