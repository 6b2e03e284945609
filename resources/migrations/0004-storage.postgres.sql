-- Compressing a document of a few kilobytes costs more than all else that is done with it.
ALTER TABLE entries SET (toast_tuple_target = 8160);
ALTER TABLE published_entries SET (toast_tuple_target = 8160);
-- These are rewritten daily, and with room in their pages that leaves the indexes alone.
ALTER TABLE record_members SET (fillfactor = 90);
ALTER TABLE published_latest SET (fillfactor = 90);
