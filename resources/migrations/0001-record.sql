-- The record. Rows are numbered by the one writer, so their order is the order of commits.
CREATE TABLE record (
    number {row_key},
    entry {key},
    type TEXT NOT NULL,
    topic {key} NOT NULL,
    actor TEXT NOT NULL,
    at BIGINT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX record_by_entry ON record (entry, number);

-- The entries that a batch row belongs to, each named by its first row to keep this small.
CREATE TABLE record_members (
    first_row BIGINT NOT NULL,
    number BIGINT NOT NULL,
    PRIMARY KEY (first_row, number)
) {without_rowid};

CREATE TABLE blobs (
    digest {key} PRIMARY KEY,
    content {bytes} NOT NULL
);

CREATE TABLE publications (
    number {row_key},
    manifest TEXT NOT NULL,
    signature TEXT NOT NULL
);

-- An entry stands in every publication from this one until its next row. No digest: it left.
CREATE TABLE published_entries (
    entry {key} NOT NULL,
    publication BIGINT NOT NULL,
    digest TEXT,
    document TEXT,
    PRIMARY KEY (entry, publication)
);

CREATE TABLE signing_keys (
    id {key} PRIMARY KEY,
    public_key TEXT NOT NULL,
    first_used_at BIGINT NOT NULL
);

-- The rest is derived from the record.

-- A score's order is how many tenths it lacks of 100, so that one ascending index gives best
-- first and then by id.
CREATE TABLE entries (
    first_row {row_key},
    id {key} NOT NULL UNIQUE,
    last_row BIGINT NOT NULL,
    kind {key} NOT NULL,
    category {key},
    state BIGINT NOT NULL,
    is_public BIGINT NOT NULL,
    trust_order BIGINT NOT NULL,
    health_order BIGINT NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX entries_by_trust ON entries (trust_order, id, is_public, kind, state, category);
CREATE INDEX entries_by_health ON entries (health_order, id, is_public, kind, state, category);

CREATE TABLE entry_keys (
    key {key} NOT NULL,
    first_row BIGINT NOT NULL,
    PRIMARY KEY (key, first_row)
) {without_rowid};
CREATE INDEX entry_keys_by_entry ON entry_keys (first_row);

CREATE TABLE events (
    number BIGINT NOT NULL,
    entry {key} NOT NULL,
    place BIGINT NOT NULL,
    kind {key} NOT NULL,
    at BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (number, entry, place)
) {without_rowid};
CREATE INDEX events_by_entry ON events (entry, number);
