-- The database itself refuses to change what only grows. Only retention may delete.
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'the table % only grows', TG_TABLE_NAME;
END $$;
CREATE FUNCTION refuse_unless_pruning() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT 1 FROM pruning) THEN
        RAISE EXCEPTION 'the table % only grows', TG_TABLE_NAME;
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER no_update BEFORE UPDATE ON record
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER no_delete BEFORE DELETE ON record
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_unless_pruning();
CREATE TRIGGER no_update BEFORE UPDATE ON record_members FOR EACH ROW
    WHEN ((NEW.first_row, NEW.period) <> (OLD.first_row, OLD.period) OR NOT starts_with(NEW.numbers, OLD.numbers))
    EXECUTE FUNCTION refuse_unless_pruning();
CREATE TRIGGER no_delete BEFORE DELETE ON record_members
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_unless_pruning();
CREATE TRIGGER only_grows BEFORE UPDATE OR DELETE ON record_summaries
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_unless_pruning();
CREATE TRIGGER only_grows BEFORE UPDATE OR DELETE ON publications
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER no_update BEFORE UPDATE ON published_entries
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER no_delete BEFORE DELETE ON published_entries
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_unless_pruning();
