-- Derived: the warnings whose proposal an operator has dismissed, until the warning clears.
CREATE TABLE dismissals (
    entry {key} NOT NULL,
    warning {key} NOT NULL,
    PRIMARY KEY (entry, warning)
) {without_rowid};
