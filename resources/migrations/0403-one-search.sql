-- Rankings are searched through the entries' own words.
ALTER TABLE ranking_documents DROP COLUMN words;
