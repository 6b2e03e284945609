#include "rules/reviews/review_axis.h"

#include "rules/reviews/scorecard.h"

enum {
    MAX_SUMMARY_CHARACTERS = 200
};

static json_t *short_text(const char *text)
{
    return json_short_text(text, MAX_SUMMARY_CHARACTERS);
}

static json_t *comparisons_of(const json_t *scorecard)
{
    const json_t *given = member_get(scorecard, "compared_to");
    json_t *comparisons = json_array();
    for (size_t i = 0; i < json_array_size(given); i++) {
        const json_t *other = json_array_get(given, i);
        g_autofree char *slug = scorecard_compared_slug(other);
        json_array_append_new(
            comparisons, json_pack("{s:o, s:o}", "slug", short_text(slug), "preferred_for_axis",
                                   short_text(member_text(other, "preferred_for_axis"))));
    }
    return comparisons;
}

static Instant known_or(Instant instant, Instant fallback)
{
    return instant != INSTANT_UNKNOWN ? instant : fallback;
}

json_t *review_row_body(const json_t *scorecard, const char *sha256, gint64 version, Instant now)
{
    const json_t *origin = member_get(scorecard, SCORECARD_IMPORT_MEMBER);
    const char *headline = member_text(member_get(scorecard, "hlido_opinion"), "headline");
    Instant stale_at =
        known_or(scorecard_stale_at(scorecard), now + REVIEW_FRESH_DAYS * DAY_SECONDS);

    json_t *body = json_object();
    member_set(body, "version", json_integer(version));
    member_set_text(body, "sha256", sha256);
    member_set(body, "score", json_or_null(member_get(scorecard, "score")));
    member_set_text(body, "tier", member_text(scorecard, "tier"));
    member_set_text(body, "confidence", member_text(scorecard, "confidence"));
    member_set(body, "headline",
               short_text(headline ? headline : member_text(scorecard, "summary")));
    member_set(body, "publisher",
               short_text(member_text(origin ? origin : scorecard, "publisher")));
    member_set(body, "imported", json_boolean(origin));
    member_set(body, "reviewed_at", json_instant(scorecard_reviewed_at(scorecard)));
    member_set(body, "stale_at", json_instant(stale_at));
    member_set(body, "due_at", json_instant(known_or(scorecard_due_at(scorecard), stale_at)));
    member_set(body, "compared_to", comparisons_of(scorecard));
    return body;
}

const CurrentReview *entry_review(const Entry *entry)
{
    return entry_axis_state(entry, review_axis.name);
}

gboolean review_is_stale(const json_t *review, Instant now)
{
    return now >= member_instant(review, "stale_at");
}

/* An import never displaces a review of our own, nor one with a later date. */
static gboolean displaces(const Row *row, const CurrentReview *current)
{
    if (!current->stored || !member_is_true(row->body, "imported"))
        return TRUE;
    return current->is_imported && known_or(member_instant(row->body, "reviewed_at"), row->at) >=
                                       MIN(current->reviewed_at, row->at);
}

static json_t *summarise(const Row *row)
{
    if (row_is_about(row, TOPIC_REVOCATION))
        return message_new(N_("[revoked] An attestation was revoked: %s"),
                           member_text(row->body, "reason"));
    if (!row_is_about(row, TOPIC_REVIEW))
        return NULL;
    const char *publisher = member_text(row->body, "publisher");
    return message_new(N_("[reviewed] Reviewed by %s: %g, %s"),
                       publisher ? publisher : N_("another publisher"),
                       member_number(row->body, "score", 0), member_text(row->body, "tier"));
}

static void read_state(void *state, const json_t *json)
{
    *(CurrentReview *)state = (CurrentReview){
        .stored = json_incref((json_t *)json),
        .version = member_integer(json, "version", 0),
        .sha256 = member_text(json, "sha256"),
        .score = member_number(json, "score", 0),
        .is_imported = member_is_true(json, "imported"),
        .is_attested = member_get(json, "attestation") != NULL,
        .reviewed_at = member_instant(json, "reviewed_at"),
        .stale_at = member_instant(json, "stale_at"),
        .due_at = member_instant(json, "due_at"),
    };
}

static void write_state(json_t *json, const void *state)
{
    json_object_update(json, ((const CurrentReview *)state)->stored);
}

static void clear_state(void *state)
{
    json_decref(((CurrentReview *)state)->stored);
}

static const StateForm form = {sizeof(CurrentReview), read_state, write_state, clear_state};

static void apply(void *state, const Row *row, const Entry *entry G_GNUC_UNUSED, json_t *events)
{
    if (!row_is_about(row, TOPIC_REVIEW) || !displaces(row, state))
        return;
    g_autoptr(json_t) kept = json_copy(row->body);
    json_object_del(kept, "compared_to");
    json_object_del(kept, "files");
    clear_state(state);
    read_state(state, kept);
    events_add(events, "review", summarise(row));
}

static json_t *describe(const void *state, const Entry *entry, const RuleContext *context)
{
    const CurrentReview *current = state;
    if (!current)
        return NULL;
    json_t *review = json_copy(current->stored);
    g_autofree char *id = g_uri_escape_string(entry->id, NULL, FALSE);
    json_object_del(review, "attestation");
    member_set(review, "stale", json_boolean(context->now >= current->stale_at));
    member_set_printf(review, "scorecard_url", "/data/scorecards/%s.json", id);
    member_set(review, "attestation_url", NULL);
    if (current->is_attested)
        member_set_printf(review, "attestation_url", "/data/attestations/%s.json", id);
    return review;
}

const Axis review_axis = {
    .name = "review",
    .version = REVIEW_METHOD_VERSION,
    .form = &form,
    .apply = apply,
    .describe = describe,
    .summarise = summarise,
};
