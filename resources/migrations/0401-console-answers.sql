-- The digest of the form that a line came from, by which the same form is known when it comes again.
ALTER TABLE operator_log ADD COLUMN form_digest TEXT;

-- Why an entry's latest update was declined, for its publisher alone.
CREATE TABLE declined_updates (
    entry {key} PRIMARY KEY,
    declined_at BIGINT NOT NULL,
    reason TEXT NOT NULL
);
