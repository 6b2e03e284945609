-- Live rankings, each numbered as the publication that signs its digest. `proof` lacks the digests
-- of the entries, which are in ranking_places.
CREATE TABLE rankings (
    id BIGINT PRIMARY KEY,
    generated_at BIGINT NOT NULL,
    entry_count BIGINT NOT NULL,
    proof TEXT NOT NULL
);

-- Most skills stand unchanged from one ranking to the next, and share a document.
CREATE TABLE ranking_documents (
    digest {key} PRIMARY KEY,
    entry {key} NOT NULL,
    document TEXT NOT NULL,
    words TEXT NOT NULL
);

CREATE TABLE ranking_places (
    ranking BIGINT NOT NULL,
    place BIGINT NOT NULL,
    digest {key} NOT NULL,
    PRIMARY KEY (ranking, place)
) {without_rowid};

-- Today's salt and visits, by which repeats are told. Both are deleted when the day is over.
CREATE TABLE usage_salts (
    day BIGINT PRIMARY KEY,
    salt TEXT NOT NULL
);

CREATE TABLE usage_visits (
    day BIGINT NOT NULL,
    visitor BIGINT NOT NULL,
    entry {key} NOT NULL,
    action {key} NOT NULL,
    PRIMARY KEY (day, visitor, entry, action)
) {without_rowid};

-- Counts that wait for the next publication to put them in the record.
CREATE TABLE usage_waiting (
    entry {key} NOT NULL,
    day BIGINT NOT NULL,
    action {key} NOT NULL,
    visitors BIGINT NOT NULL,
    PRIMARY KEY (entry, day, action)
) {without_rowid};

-- When each list or feed was last read, by the digest of its address.
CREATE TABLE mention_reads (
    source {key} PRIMARY KEY,
    read_at BIGINT NOT NULL
);
