-- A token or a session is kept only as its SHA-256 digest.
CREATE TABLE operator_tokens (
    number {serial},
    digest {key} NOT NULL UNIQUE,
    operator TEXT NOT NULL,
    kind TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT,
    revoked_at BIGINT
);

CREATE TABLE operator_sessions (
    digest {key} PRIMARY KEY,
    token BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE operator_log (
    number {serial},
    at BIGINT NOT NULL,
    operator TEXT NOT NULL,
    via TEXT NOT NULL,
    token BIGINT,
    action TEXT NOT NULL,
    subject TEXT,
    detail TEXT,
    reason TEXT
);
CREATE INDEX operator_log_by_token ON operator_log (token, number);

-- What strangers wrote stays out of the record, which is published and cannot forget.
CREATE TABLE disputes (
    number {serial},
    receipt_digest {key} NOT NULL UNIQUE,
    entry {key} NOT NULL,
    opened_at BIGINT NOT NULL,
    topic TEXT NOT NULL,
    message TEXT NOT NULL,
    evidence_url TEXT,
    contact TEXT,
    status {key} NOT NULL,
    settled_at BIGINT,
    settled_by TEXT,
    answer TEXT
);
CREATE INDEX disputes_by_status ON disputes (status, number);
CREATE INDEX disputes_by_entry ON disputes (entry, number);

-- A later update takes a new number, so that an operator accepts only what they have read.
CREATE TABLE held_updates (
    number {serial},
    entry {key} NOT NULL UNIQUE,
    submitted_at BIGINT NOT NULL,
    changes TEXT NOT NULL
);
