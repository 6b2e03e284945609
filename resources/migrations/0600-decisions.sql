-- Allowances and blocks are rows of the record that belong to no entry.
CREATE INDEX record_decisions ON record (number) WHERE topic IN ('allow', 'block', 'undo');
