-- Derived: the present row of the record for each version of each MCP server.
CREATE TABLE server_versions (
    name {key} NOT NULL,
    version {key} NOT NULL,
    entry {key} NOT NULL,
    number BIGINT NOT NULL,
    status TEXT NOT NULL,
    published_at TEXT,
    said_latest BIGINT,
    is_latest BIGINT NOT NULL,
    updated_microseconds BIGINT NOT NULL,
    PRIMARY KEY (name, version)
) {without_rowid};
CREATE INDEX server_versions_by_entry ON server_versions (entry);

-- How far the sync from each registry has come.
CREATE TABLE registry_syncs (
    url {key} PRIMARY KEY,
    progress TEXT NOT NULL
);
