-- What Assay itself gathered for a draft. The reviewer edits a file, and cannot edit this.
CREATE TABLE review_drafts (
    entry {key} PRIMARY KEY,
    gathered TEXT NOT NULL
);

-- The envelope is signed by both keys.
CREATE TABLE key_rotations (
    next_key {key} PRIMARY KEY,
    at BIGINT NOT NULL,
    envelope TEXT NOT NULL
);

CREATE TABLE key_revocations (
    id {key} PRIMARY KEY,
    at BIGINT NOT NULL,
    actor TEXT NOT NULL,
    reason TEXT NOT NULL
);

-- The rest is derived from the record.

CREATE TABLE current_reviews (
    entry {key} PRIMARY KEY,
    score DOUBLE PRECISION NOT NULL,
    stale_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL
);

-- The `compared_to` of each current review, so that it can be followed backwards.
CREATE TABLE review_comparisons (
    entry {key} NOT NULL,
    place BIGINT NOT NULL,
    other {key} NOT NULL,
    preferred_for_axis TEXT,
    PRIMARY KEY (entry, place)
);
CREATE INDEX review_comparisons_by_other ON review_comparisons (other);
