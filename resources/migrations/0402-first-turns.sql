-- Of the jobs that are ready together, those of the best-known entries go first.
ALTER TABLE jobs ADD COLUMN place BIGINT NOT NULL DEFAULT 0;
DROP INDEX jobs_by_readiness;
CREATE INDEX jobs_by_readiness ON jobs (kind, ready_ms, place, subject);

-- For the progress of a new registry, which every page shows.
CREATE INDEX jobs_never_done ON jobs (kind, failures) WHERE succeeded_at IS NULL;
