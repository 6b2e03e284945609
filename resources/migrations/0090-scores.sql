-- Both are derived from the record. Scores are in tenths of a point.

-- An entry's scores after each row that changed them. `known` has a bit for each signal with a value.
CREATE TABLE score_points (
    entry {key} NOT NULL,
    number BIGINT NOT NULL,
    at BIGINT NOT NULL,
    trust BIGINT NOT NULL,
    ceiling BIGINT NOT NULL,
    health BIGINT NOT NULL,
    known BIGINT NOT NULL,
    PRIMARY KEY (entry, number)
) {without_rowid};

-- How far an entry's trust had moved at its latest point, where that is worth showing.
CREATE TABLE score_moves (
    entry {key} PRIMARY KEY,
    change BIGINT NOT NULL,
    since BIGINT NOT NULL,
    at BIGINT NOT NULL
) {without_rowid};
CREATE INDEX score_moves_by_change ON score_moves (change, entry, at);
