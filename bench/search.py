#!/usr/bin/python3
"""Searches for a rare word, a very common one, a maker and two words through the server, beside a plain match on
the same index. Assay also sorts and answers with whole entries. Exits 1 if a target is missed."""

import argparse
import contextlib
import sqlite3
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable
from urllib.parse import quote

from corpus import COMMON_WORD, RARE_WORD, make_registry
from measure import judge
from support.postgres import Postgres
from support.program import Assay, Site

ROUNDS = 41


def median_ms(work: Callable[[int], object]) -> float:
    times = []
    for number in range(ROUNDS):
        began = time.perf_counter()
        work(number)
        times.append(time.perf_counter() - began)
    return statistics.median(times) * 1000


def compare(site: Site, database: sqlite3.Connection, text: str, sort: str) -> bool:
    def search(number: int) -> None:
        # Each is spelled differently, so that none is answered from the server's cache.
        reply = site.get(f"/v1/entries?limit=20&sort={sort}&q={quote(text)}{'%2C' * number}")
        assert reply.status == 200 and text.split()[0] in reply.text

    matching = "FROM entry_words WHERE entry_words MATCH ?"
    matches = database.execute(f"SELECT count(*) {matching}", (text,)).fetchone()[0]
    plain = median_ms(lambda _: database.execute(f"SELECT rowid, words {matching} LIMIT 20", (text,)).fetchall())
    ours = median_ms(search)
    return judge(f"Search for '{text}', in {matches:,} entries, by {sort}",
                 f"{ours:.1f} ms, {ours / plain:.0f} times FTS5's {plain:.2f} ms", "5 times or under 10 ms",
                 ours < 10 or ours <= 5 * plain)


def on_postgres(assay: Assay, postgres: Postgres) -> Assay:
    copy = Assay(assay.folder / "postgres", postgres.new_database())
    copy.folder.mkdir()
    assay.run("backup", assay.folder / "backup")
    copy.run("restore", assay.folder / "backup")
    postgres.sql(copy.database_url, "VACUUM ANALYZE")
    return copy


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder from bench/corpus.py; by default one is made")
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--postgres", action="store_true", help="serve a copy of it from PostgreSQL")
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        assay = Assay(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        assay.data = options.data or assay.data
        if not options.data:
            make_registry(assay.data, options.entries)
        database = stack.enter_context(contextlib.closing(sqlite3.connect(assay.data / "assay.db")))
        if options.postgres:
            assay = on_postgres(assay, stack.enter_context(Postgres(shared_buffers="512MB")))
        assay.set("server.rate_limit", 0)
        site = stack.enter_context(assay.serve("--no-jobs"))
        met = [compare(site, database, text, sort)
               for text in (RARE_WORD, COMMON_WORD, "owner4321", "voice graph") for sort in ("trust", "match")]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
