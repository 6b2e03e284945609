/* The `review` axis of an entry: a summary of its current scorecard. */
#pragma once

#include "rules/axis.h"

/* One published version: {version, sha256, score, tier, confidence, headline, publisher, imported,
 * reviewed_at, stale_at, due_at, compared_to: [{slug, preferred_for_axis}],
 * files: [{sha256, media_type}], attestation}. The scorecard, the files and the attestation's
 * envelope are bodies, named by their digests. */
#define TOPIC_REVIEW "review"
/* {sha256, reason}: the registry no longer vouches for the content with that digest. */
#define TOPIC_REVOCATION "revocation"

extern const Axis review_axis;

/* The body of a TOPIC_REVIEW row, without `files` and `attestation`. An undated review counts from
 * `now`. The caller unrefs. */
json_t *review_row_body(const json_t *scorecard, const char *sha256, gint64 version, Instant now);

typedef struct {
    json_t *stored; /* that body, less its lists. The texts are borrowed from it */
    gint64 version;
    const char *sha256;
    double score;
    gboolean is_imported, is_attested;
    Instant reviewed_at, stale_at, due_at;
} CurrentReview;

/* Borrowed; NULL when it has none. */
const CurrentReview *entry_review(const Entry *entry);

/* `review` is such a body. */
gboolean review_is_stale(const json_t *review, Instant now);
