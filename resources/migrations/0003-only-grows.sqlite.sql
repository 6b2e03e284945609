-- The database itself refuses to change what only grows.
CREATE TRIGGER record_no_update BEFORE UPDATE ON record
BEGIN SELECT RAISE(ABORT, 'the table record only grows'); END;
CREATE TRIGGER record_no_delete BEFORE DELETE ON record
BEGIN SELECT RAISE(ABORT, 'the table record only grows'); END;
CREATE TRIGGER record_members_no_update BEFORE UPDATE ON record_members
BEGIN SELECT RAISE(ABORT, 'the table record_members only grows'); END;
CREATE TRIGGER record_members_no_delete BEFORE DELETE ON record_members
BEGIN SELECT RAISE(ABORT, 'the table record_members only grows'); END;
CREATE TRIGGER publications_no_update BEFORE UPDATE ON publications
BEGIN SELECT RAISE(ABORT, 'the table publications only grows'); END;
CREATE TRIGGER publications_no_delete BEFORE DELETE ON publications
BEGIN SELECT RAISE(ABORT, 'the table publications only grows'); END;
CREATE TRIGGER published_entries_no_update BEFORE UPDATE ON published_entries
BEGIN SELECT RAISE(ABORT, 'the table published_entries only grows'); END;
CREATE TRIGGER published_entries_no_delete BEFORE DELETE ON published_entries
BEGIN SELECT RAISE(ABORT, 'the table published_entries only grows'); END;
