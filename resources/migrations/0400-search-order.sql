-- An entry's place among equal matches of a search; see rules/search/terms.h. While it is -1, the
-- entry's keys and words are out of date too, and Assay remakes them when it opens the database.
ALTER TABLE entries ADD COLUMN evidence_order BIGINT NOT NULL DEFAULT -1;
CREATE INDEX entries_by_evidence ON entries (evidence_order, id, is_public, kind, state, grade, category);
