-- Assay splits and folds the words itself, so that both databases find the same entries.
CREATE VIRTUAL TABLE entry_words USING fts5 (words, tokenize = 'ascii', detail = none);
