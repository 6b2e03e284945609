-- OSV's dumps, for a site that cannot ask OSV itself. `package` is a purl without a version.
CREATE TABLE advisories (
    package {key} NOT NULL,
    id {key} NOT NULL,
    advisory TEXT NOT NULL,
    PRIMARY KEY (package, id)
);
CREATE INDEX advisories_by_id ON advisories (id);

CREATE TABLE advisory_dumps (
    ecosystem {key} NOT NULL PRIMARY KEY,
    imported_at BIGINT NOT NULL
);

-- Releases that a look-up or a gate has asked about. `asked` is a version, a range or a tag.
CREATE TABLE release_requests (
    entry {key} NOT NULL,
    package {key} NOT NULL,
    asked {key} NOT NULL,
    asked_at BIGINT NOT NULL,
    PRIMARY KEY (entry, package, asked)
);
