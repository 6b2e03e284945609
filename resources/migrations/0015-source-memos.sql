-- What a source noted about an entry to spare itself a request, such as an ETag. It is a cache:
-- emptying it loses nothing.
CREATE TABLE source_memos (
    source {key} NOT NULL,
    entry {key} NOT NULL,
    memo TEXT NOT NULL,
    PRIMARY KEY (source, entry)
);
