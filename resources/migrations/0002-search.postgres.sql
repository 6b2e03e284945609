-- Assay splits and folds the words itself, so that both databases find the same entries.
CREATE TABLE entry_words (
    first_row BIGINT PRIMARY KEY,
    words tsvector NOT NULL
);
CREATE INDEX entry_words_by_word ON entry_words USING gin (words);
