-- A key that an entry had before the row `until_row`, so that a look-up for a past time need fold
-- only the entries that could answer. It may name more than those. The empty key stands for any.
CREATE TABLE former_keys (
    key {key} NOT NULL,
    first_row BIGINT NOT NULL,
    until_row BIGINT NOT NULL,
    PRIMARY KEY (key, first_row)
) {without_rowid};

INSERT INTO former_keys
SELECT '', e.first_row, max(r.number) FROM record r JOIN entries e ON e.id = r.entry
WHERE r.number > e.first_row AND r.topic IN ('claims', 'link', 'retraction', 'skill_scan', 'skill_source', 'release')
GROUP BY e.first_row;

CREATE INDEX record_by_time ON record (at, number);
