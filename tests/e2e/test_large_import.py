"""A large import into SQLite sets some indexes aside, and must leave no trace of that."""

import contextlib
import json
import sqlite3


def schema(assay):
    with contextlib.closing(sqlite3.connect(assay.data / "assay.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        return sorted(database.execute("SELECT name, coalesce(sql, '') FROM sqlite_master"))


def test_indexes_are_whole_after_a_large_import_and_after_one_that_failed(assay):
    assay.add({"id": "first", "name": "First"})
    before = schema(assay)
    rows = [{"id": f"e{number}", "name": "E"} for number in range(5001)]
    clash = [{"id": "twice", "repo": "acme/one"}, {"id": "twice", "repo": "acme/two"}]
    assert "an earlier row" in assay.run("import", "-", stdin=json.dumps(rows + clash), status=2).stderr
    assert schema(assay) == before
    assert assay.add(*rows, rows[0], {"id": "first", "name": "First"}) == {"added": 5001, "updated": 0, "unchanged": 1}
    assert schema(assay) == before
