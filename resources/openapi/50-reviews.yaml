tag: {name: Reviews, description: Scorecards and their evidence}

path_parameters:
  version: integer -- A version of the review, from 1

operations:
  GET /v1/reviews:
    name: listReviews
    query: {(with): paging}
    200: {reviews: '$NamedReview[]', next_cursor: $Cursor}
  GET /v1/entries/{id}/reviews:
    name: listReviewVersions
    200:
      versions:
        - (with): $ReviewHead
          published_at: $Time
          current: boolean
      compared_from:
        - slug: string
          name: string
          preferred_for_axis: string|null
          verdict_diff: string|null
          is_listed: boolean
          review: $NamedReview|null
  GET /data/scorecards/{id}.json:
    name: getScorecard
    200: $Scorecard
  GET /data/scorecards/{id}/{version}.json:
    name: getScorecardVersion
    200: $Scorecard
    problems: 400
  GET /data/schemas/scorecard.json:
    name: getScorecardSchema
    200 application/schema+json: object
  GET /data/evidence/{id}/{file}:
    name: getEvidence
    path: {file: string -- As the scorecard's evidence_urls name it}
    200 */*: any

schemas:
  ReviewHead:
    version: $Count
    sha256: $Digest -- Of the scorecard
    score: $Score
    tier: VITAL|STEADY|FADING|FLATLINE
    publisher: string|null
    imported: boolean -- Whether it is another publisher's
    reviewed_at: $Time|null
    scorecard_url: string
  ReviewSummary:
    (with): $ReviewHead
    confidence: string|null
    headline: string|null
    stale: boolean
    stale_at: $Time|null
    due_at: $Time|null
    attestation_url: string|null
  NamedReview: {slug: string, name: string, (with): $ReviewSummary}
