#!/usr/bin/python3
"""Searches for a rare and a very common word through the server, beside a plain FTS5 match on the same
index. Assay also sorts by trust and answers with whole entries. Exits 1 if a target is missed."""

import argparse
import contextlib
import sqlite3
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable

from corpus import COMMON_WORD, RARE_WORD, make_registry
from measure import judge
from support.program import Assay, Site

ROUNDS = 41


def median_ms(work: Callable[[int], object]) -> float:
    times = []
    for number in range(ROUNDS):
        began = time.perf_counter()
        work(number)
        times.append(time.perf_counter() - began)
    return statistics.median(times) * 1000


def compare(site: Site, database: sqlite3.Connection, word: str, sort: str) -> bool:
    def search(number: int) -> None:
        # Each is spelled differently, so that none is answered from the server's cache.
        reply = site.get(f"/v1/entries?limit=20&sort={sort}&q={word}{'%2C' * number}")
        assert reply.status == 200 and word in reply.text

    matching = "FROM entry_words WHERE entry_words MATCH ?"
    matches = database.execute(f"SELECT count(*) {matching}", (word,)).fetchone()[0]
    plain = median_ms(lambda _: database.execute(f"SELECT rowid, words {matching} LIMIT 20", (word,)).fetchall())
    ours = median_ms(search)
    return judge(f"Search for a word in {matches:,} entries, by {sort}",
                 f"{ours:.1f} ms, {ours / plain:.0f} times FTS5's {plain:.2f} ms", "5 times or under 10 ms",
                 ours < 10 or ours <= 5 * plain)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder from bench/corpus.py; by default one is made")
    parser.add_argument("--entries", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        assay = Assay(Path(folder))
        assay.data = options.data or assay.data
        if not options.data:
            make_registry(assay.data, options.entries)
        assay.set("server.rate_limit", 0)
        with assay.serve("--no-jobs") as site, contextlib.closing(sqlite3.connect(assay.data / "assay.db")) as database:
            met = [compare(site, database, word, sort)
                   for word in (RARE_WORD, COMMON_WORD) for sort in ("trust", "match")]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
