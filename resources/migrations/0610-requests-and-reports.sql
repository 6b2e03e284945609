-- What staff wrote and use stays out of the record, which is published and cannot forget.
CREATE TABLE requests (
    number {serial},
    receipt_digest {key} NOT NULL UNIQUE,
    opened_at BIGINT NOT NULL,
    target TEXT NOT NULL,
    reason TEXT NOT NULL,
    requester TEXT,
    inspected_at BIGINT,
    inspection TEXT,
    status {key} NOT NULL,
    settled_at BIGINT,
    settled_by TEXT,
    answer TEXT
);
CREATE INDEX requests_by_status ON requests (status, number);

-- `holder` is the name on the token that sent it, so that nobody replaces another's report.
CREATE TABLE use_reports (
    number {serial},
    name {key} NOT NULL,
    kind {key} NOT NULL,
    holder {key} NOT NULL,
    reported_at BIGINT NOT NULL,
    UNIQUE (name, kind, holder)
);
CREATE INDEX use_reports_by_time ON use_reports (reported_at);

-- Each thing once, however many report it.
CREATE TABLE use_things (
    number {serial},
    fingerprint {key} NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    target TEXT,
    target_digest {key},
    purl TEXT,
    url TEXT,
    digest TEXT
);

CREATE TABLE use_names (
    key {key} NOT NULL,
    thing BIGINT NOT NULL,
    versions {key} NOT NULL,
    PRIMARY KEY (key, thing, versions)
) {without_rowid};
CREATE INDEX use_names_by_thing ON use_names (thing);

CREATE TABLE use_places (
    thing BIGINT NOT NULL,
    report BIGINT NOT NULL,
    place BIGINT NOT NULL,
    name TEXT NOT NULL,
    file TEXT,
    PRIMARY KEY (thing, report, place)
) {without_rowid};
CREATE INDEX use_places_by_report ON use_places (report);

-- How many of the reports that are kept have each target, so that an overview reads none of them.
CREATE TABLE use_counts (
    target_digest {key} PRIMARY KEY,
    target TEXT NOT NULL,
    kind TEXT NOT NULL,
    projects BIGINT NOT NULL,
    machines BIGINT NOT NULL
) {without_rowid};
