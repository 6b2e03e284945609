"""Backs up, restores and copies a generated registry, beside the databases' own tools.

Usage: bench/backup.py [ENTRIES]. Exits 1 if memory reaches 128 MB, or if a copy fails its audit.
"""

import sys
import tempfile
from pathlib import Path

from corpus import make_registry
from measure import Cost, measure
from support.postgres import Postgres
from support.program import Assay

MOST_MEGABYTES = 128


def cost(assay: Assay, *words: object) -> Cost:
    return measure(assay.command(*words), assay.environment())


def shell(line: str, *arguments: object) -> Cost:
    return measure(["bash", "-o", "pipefail", "-c", line, "peer", *map(str, arguments)])


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch, Postgres() as postgres:
        folder = Path(scratch)
        original, restored = Assay(folder / "original"), Assay(folder / "restored")
        make_registry(original.data, int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
        moved = Assay(original.folder, postgres.new_database())
        postgres.sql(postgres.url(), "CREATE DATABASE peer")
        ours, dump, archive = folder / "ours", folder / "dump.gz", folder / "archive"

        copied = cost(original, "copy", moved.database_url)
        rows = [
            ("backup, SQLite", cost(original, "backup", ours), "sqlite3 .dump | gzip -1",
             shell('sqlite3 "$1" .dump | gzip -1 > "$2"', original.data / "assay.db", dump)),
            ("restore, SQLite", cost(restored, "restore", ours), "zcat | sqlite3",
             shell('zcat "$1" | sqlite3 "$2"', dump, folder / "peer.db")),
            ("backup, PostgreSQL", cost(moved, "backup", ours), "pg_dump -Fc -Z1",
             shell('pg_dump -Fc -Z1 -f "$1" "$2"', archive, postgres.url())),
            ("copy to PostgreSQL", copied, "pg_restore",
             shell('pg_restore -1 -d "$1" "$2"', postgres.url("peer"), archive)),
        ]
        for work, own, peer, its in rows:
            print(f"{work:20} {own}   {own.seconds / its.seconds:4.1f} times {peer} ({its.seconds:.2f} s)")
        database_size = (original.data / "assay.db").stat().st_size
        print(f"The database is {database_size / 1e6:.0f} MB, and its backup {ours.stat().st_size / 1e6:.0f} MB.")
        moved.run("audit")
        return int(max(own.megabytes for _, own, _, _ in rows) >= MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
