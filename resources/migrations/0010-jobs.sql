-- Working state, apart from the record: emptying these tables only makes work due sooner.

-- A job is due at `due_at` and may be claimed from `ready_ms`. A lease, a backoff and a spent quota
-- all move `ready_ms` ahead, so one index finds whatever can run.
CREATE TABLE jobs (
    subject {key} NOT NULL,
    kind {key} NOT NULL,
    plan TEXT NOT NULL,
    due_at BIGINT NOT NULL,
    ready_ms BIGINT NOT NULL,
    holder {key},
    outcome BIGINT NOT NULL DEFAULT 0,
    reason TEXT,
    finished_ms BIGINT,
    succeeded_at BIGINT,
    failures BIGINT NOT NULL DEFAULT 0,
    failure TEXT,
    failed_at BIGINT,
    PRIMARY KEY (subject, kind)
) {without_rowid};
CREATE INDEX jobs_by_readiness ON jobs (kind, ready_ms, subject);
CREATE INDEX jobs_by_holder ON jobs (holder, kind) WHERE holder IS NOT NULL;

CREATE TABLE job_totals (
    kind {key} NOT NULL,
    outcome BIGINT NOT NULL,
    turns BIGINT NOT NULL,
    PRIMARY KEY (kind, outcome)
);

CREATE TABLE job_marks (
    name {key} PRIMARY KEY,
    value BIGINT NOT NULL
);

CREATE TABLE budgets (
    name {key} NOT NULL,
    host {key} NOT NULL,
    source TEXT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (name, host)
);
