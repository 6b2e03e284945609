#!/usr/bin/python3
"""What a day on which no signal changed adds to the database. Each day is a real sweep of every source's
stand-in, and a publication. Sizes are pages on disk, with indexes. Exits 1 if the target is missed."""

import argparse
import contextlib
import sqlite3
import sys
import tempfile
import time
from pathlib import Path
from typing import Optional

from measure import judge
from support.postgres import Postgres
from support.program import Assay
from support.upstreams import Upstreams
from sweep import prepare

PARTS = {
    "record": ["record", "record_members"],
    "publications": ["publications", "published_entries", "published_latest"],
}


def table_bytes(assay: Assay, postgres: Optional[Postgres], table: str) -> int:
    if postgres:
        # As autovacuum would by the next day.
        postgres.sql(assay.database_url, f"VACUUM {table}")
        return int(postgres.sql(assay.database_url, f"SELECT pg_total_relation_size('{table}')"))
    with contextlib.closing(sqlite3.connect(assay.data / "assay.db")) as database:
        pages = "SELECT sum(pgsize) FROM dbstat JOIN sqlite_master USING (name) WHERE tbl_name = ?"
        return int(database.execute(pages, (table,)).fetchone()[0])


def live_a_day(assay: Assay, postgres: Optional[Postgres]) -> dict[str, int]:
    time.sleep(1)  # so that every date differs from the day before's
    swept = assay.json("collect")
    assert swept["done"] > 0 and not swept["postponed"], swept
    assay.run("publish")
    return {part: sum(table_bytes(assay, postgres, table) for table in tables) for part, tables in PARTS.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=1000)
    parser.add_argument("--days", type=int, default=16)
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args(namespace=argparse.Namespace(delay=0, speedup=100_000))
    with contextlib.ExitStack() as stack:
        postgres = stack.enter_context(Postgres()) if options.postgres else None
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        assay = Assay(folder, postgres.new_database() if postgres else None)
        prepare(assay, stack.enter_context(Upstreams()), options)
        assay.set("net.timeout_seconds", 30)
        sizes = [live_a_day(assay, postgres) for _ in range(options.days + 1)]

    added = {part: (sizes[-1][part] - sizes[0][part]) / options.days / options.entries for part in PARTS}
    print(f"A quiet day adds {added['publications']:.0f} bytes an entry to publications, "
          f"whose first took {sizes[0]['publications'] / options.entries:,.0f}")
    return int(not judge("A quiet day adds to the record", f"{added['record']:.0f} bytes an entry", "under 100",
                         added["record"] < 100))


if __name__ == "__main__":
    sys.exit(main())
