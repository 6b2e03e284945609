-- The database itself refuses to change what only grows. Only retention may delete.
CREATE TRIGGER record_no_update BEFORE UPDATE ON record
BEGIN SELECT RAISE(ABORT, 'the table record only grows'); END;
CREATE TRIGGER record_no_delete BEFORE DELETE ON record
WHEN NOT EXISTS (SELECT 1 FROM pruning)
BEGIN SELECT RAISE(ABORT, 'the table record only grows'); END;
CREATE TRIGGER record_members_no_update BEFORE UPDATE ON record_members
WHEN ((new.first_row, new.period) <> (old.first_row, old.period) OR instr(new.numbers, old.numbers) <> 1)
    AND NOT EXISTS (SELECT 1 FROM pruning)
BEGIN SELECT RAISE(ABORT, 'the table record_members only grows'); END;
CREATE TRIGGER record_members_no_delete BEFORE DELETE ON record_members
WHEN NOT EXISTS (SELECT 1 FROM pruning)
BEGIN SELECT RAISE(ABORT, 'the table record_members only grows'); END;
CREATE TRIGGER record_summaries_no_update BEFORE UPDATE ON record_summaries
WHEN NOT EXISTS (SELECT 1 FROM pruning)
BEGIN SELECT RAISE(ABORT, 'the table record_summaries only grows'); END;
CREATE TRIGGER record_summaries_no_delete BEFORE DELETE ON record_summaries
WHEN NOT EXISTS (SELECT 1 FROM pruning)
BEGIN SELECT RAISE(ABORT, 'the table record_summaries only grows'); END;
CREATE TRIGGER publications_no_update BEFORE UPDATE ON publications
BEGIN SELECT RAISE(ABORT, 'the table publications only grows'); END;
CREATE TRIGGER publications_no_delete BEFORE DELETE ON publications
BEGIN SELECT RAISE(ABORT, 'the table publications only grows'); END;
CREATE TRIGGER published_entries_no_update BEFORE UPDATE ON published_entries
BEGIN SELECT RAISE(ABORT, 'the table published_entries only grows'); END;
CREATE TRIGGER published_entries_no_delete BEFORE DELETE ON published_entries
WHEN NOT EXISTS (SELECT 1 FROM pruning)
BEGIN SELECT RAISE(ABORT, 'the table published_entries only grows'); END;
