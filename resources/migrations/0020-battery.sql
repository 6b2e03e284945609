-- Both are derived from the record, for the pass rates.

-- How many of an entry's runs had this outcome and these results: a digit for each check, in order.
CREATE TABLE battery_tallies (
    entry {key} NOT NULL,
    outcome BIGINT NOT NULL,
    results {key} NOT NULL,
    runs BIGINT NOT NULL,
    PRIMARY KEY (entry, outcome, results)
) {without_rowid};

-- What an entry's status depends on. The status itself changes with time, so it is not stored.
CREATE TABLE battery_standings (
    entry {key} PRIMARY KEY,
    standing TEXT NOT NULL
) {without_rowid};
