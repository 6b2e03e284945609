-- By which each server learns whose replies to drop from its cache.
CREATE INDEX IF NOT EXISTS entries_by_last_row ON entries (last_row);
