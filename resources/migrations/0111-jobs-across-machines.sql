-- How often, since its last success, a worker died or fell silent while it held the job.
ALTER TABLE jobs ADD COLUMN losses BIGINT NOT NULL DEFAULT 0;

-- Jobs that only one machine can do, since they read its disk.
CREATE TABLE job_homes (
    subject {key} NOT NULL,
    kind {key} NOT NULL,
    machine TEXT NOT NULL,
    PRIMARY KEY (subject, kind)
) {without_rowid};

-- With these a report reads only the jobs that are due or in trouble. Outcome 3 is "postponed".
CREATE TABLE job_counts (
    kind {key} PRIMARY KEY,
    jobs BIGINT NOT NULL,
    succeeded_at BIGINT
);
INSERT INTO job_counts (kind, jobs, succeeded_at)
SELECT kind, count(*), max(succeeded_at) FROM jobs GROUP BY kind;

CREATE INDEX jobs_by_due ON jobs (kind, due_at);
CREATE INDEX jobs_unsettled ON jobs (kind, failures, succeeded_at, outcome)
    WHERE failures > 0 OR succeeded_at IS NULL OR outcome = 3;
