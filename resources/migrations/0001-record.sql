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
CREATE INDEX record_by_entry ON record (entry, number) WHERE entry IS NOT NULL;

-- The batch rows that an entry took in a period of days: each number in base 36, after a space.
-- Every source adds one for every entry each day, and a row for each would be ten times the size.
CREATE TABLE record_members (
    first_row BIGINT NOT NULL,
    period BIGINT NOT NULL,
    numbers TEXT NOT NULL,
    PRIMARY KEY (first_row, period)
) {without_rowid};

-- What the rows that retention removed added up to. It stands in the place of the last of them.
CREATE TABLE record_summaries (
    entry {key} PRIMARY KEY,
    number BIGINT NOT NULL,
    at BIGINT NOT NULL,
    body TEXT NOT NULL
);

-- Has a row only within a transaction that applies retention, which lets that one delete.
CREATE TABLE pruning (
    is_under_way BIGINT PRIMARY KEY
);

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
-- Its document is either here whole, or a delta from the whole one of publication `base`.
CREATE TABLE published_entries (
    entry {key} NOT NULL,
    publication BIGINT NOT NULL,
    digest TEXT,
    base BIGINT,
    delta {bytes},
    document TEXT,
    PRIMARY KEY (entry, publication)
);

-- Each entry's latest row of those, so that publishing never reads the history.
CREATE TABLE published_latest (
    entry {key} PRIMARY KEY,
    digest TEXT,
    base BIGINT
) {without_rowid};

CREATE TABLE signing_keys (
    id {key} PRIMARY KEY,
    public_key TEXT NOT NULL,
    first_used_at BIGINT NOT NULL
);

-- The rest is derived from the record.

-- A score's order is how many tenths it lacks of 100, so that one ascending index gives best
-- first and then by id. `name` is folded for sorting, and no category is an empty one.
CREATE TABLE entries (
    first_row {row_key},
    id {key} NOT NULL UNIQUE,
    last_row BIGINT NOT NULL,
    kind {key} NOT NULL,
    category {key} NOT NULL,
    state BIGINT NOT NULL,
    grade {key} NOT NULL,
    is_public BIGINT NOT NULL,
    trust_order BIGINT NOT NULL,
    health_order BIGINT NOT NULL,
    name {key} NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX entries_by_last_row ON entries (last_row);
CREATE INDEX entries_by_trust ON entries (trust_order, id, is_public, kind, state, grade, category);
CREATE INDEX entries_by_health ON entries (health_order, id, is_public, kind, state, grade, category);
CREATE INDEX entries_by_name ON entries (name, id, is_public, kind, state, grade, category);
CREATE INDEX entries_by_group ON entries (category, kind, state, grade, is_public);

-- How many entries there are of each sort: by category, and again over all categories.
CREATE TABLE entry_tallies (
    is_by_category BIGINT NOT NULL,
    category {key} NOT NULL,
    kind {key} NOT NULL,
    state BIGINT NOT NULL,
    grade {key} NOT NULL,
    is_public BIGINT NOT NULL,
    entries BIGINT NOT NULL,
    PRIMARY KEY (is_by_category, category, kind, state, grade, is_public)
) {without_rowid};

-- How many public entries have each score, which gives a rank without counting them.
CREATE TABLE entry_trust_tallies (
    kind {key} NOT NULL,
    trust_order BIGINT NOT NULL,
    entries BIGINT NOT NULL,
    PRIMARY KEY (kind, trust_order)
) {without_rowid};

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
CREATE INDEX events_by_kind ON events (kind, number);
