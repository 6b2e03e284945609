-- PostgreSQL takes a page of zeros for an empty one, so only a count shows that rows are gone.
-- Each statement adds a row of its own, since writers would queue to update a total.
CREATE TABLE row_counts (name text NOT NULL, change bigint NOT NULL);
CREATE FUNCTION count_added() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO row_counts SELECT TG_TABLE_NAME, count(*) FROM changed HAVING count(*) > 0;
    RETURN NULL;
END $$;
CREATE FUNCTION count_removed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO row_counts SELECT TG_TABLE_NAME, -count(*) FROM changed HAVING count(*) > 0;
    RETURN NULL;
END $$;
CREATE FUNCTION count_emptied() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM row_counts WHERE name = TG_TABLE_NAME;
    RETURN NULL;
END $$;
-- For any table that an audit does not recompute, and that work does not fill again.
CREATE FUNCTION count_rows_of(counted text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE TRIGGER count_added AFTER INSERT ON %I REFERENCING NEW TABLE AS changed'
                   ' FOR EACH STATEMENT EXECUTE FUNCTION count_added()', counted);
    EXECUTE format('CREATE TRIGGER count_removed AFTER DELETE ON %I REFERENCING OLD TABLE AS changed'
                   ' FOR EACH STATEMENT EXECUTE FUNCTION count_removed()', counted);
    EXECUTE format('CREATE TRIGGER count_emptied AFTER TRUNCATE ON %I'
                   ' FOR EACH STATEMENT EXECUTE FUNCTION count_emptied()', counted);
    EXECUTE format('INSERT INTO row_counts SELECT %L, count(*) FROM %I', counted, counted);
END $$;
-- How many more rows each such table holds than were counted.
CREATE FUNCTION row_count_errors() RETURNS TABLE (counted text, surplus bigint) LANGUAGE plpgsql AS $$
BEGIN
    FOR counted IN SELECT c.relname FROM pg_trigger t JOIN pg_class c ON c.oid = t.tgrelid
                   WHERE t.tgfoid = 'count_added'::regproc ORDER BY 1 LOOP
        EXECUTE format('SELECT (SELECT count(*) FROM %I) - coalesce(sum(change), 0)'
                       ' FROM row_counts WHERE name = %L', counted, counted) INTO surplus;
        IF surplus <> 0 THEN
            RETURN NEXT;
        END IF;
    END LOOP;
END $$;
SELECT count_rows_of(name) FROM unnest(ARRAY[
    'record', 'record_summaries', 'blobs', 'publications', 'signing_keys', 'key_rotations', 'key_revocations',
    'former_keys', 'events', 'score_points', 'score_moves', 'rankings', 'ranking_documents', 'ranking_places',
    'dismissals', 'review_drafts', 'webhooks', 'operator_tokens', 'operator_log', 'disputes', 'held_updates',
    'declined_updates', 'shared_values', 'advisories', 'advisory_dumps', 'requests'
]) name;
