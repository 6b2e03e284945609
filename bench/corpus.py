#!/usr/bin/python3
"""Generates a registry with a history, for the other benchmarks to measure.

Usage: bench/corpus.py FOLDER [--entries 100000] [--days 30]. FOLDER becomes a data folder.

The entries come from `assay import`. Sweeping them for real would take a day a day, so the rows of
each later day are written straight into the record, as a sweep of GitHub writes them: a row for each
of the few repositories that changed, and a batch row for every hundred that did not. `assay rebuild`
then folds them, and `assay publish` signs the result once. Other sources and the battery are left out.
"""

import argparse
import contextlib
import csv
import json
import random
import sqlite3
import subprocess
import time
from collections import defaultdict
from pathlib import Path
from typing import Iterator, Optional

from measure import BINARY

WORDS = "agent code browser memory search workflow data voice graph planner sandbox review".split()
COMMON_WORD = WORDS[0]  # two entries in three have it
RARE_WORD = "quokka"  # one in 10,000
DAY = 86400
CHANGING_SHARE = 0.02
BATCH = 100
MEMBER_PERIOD = 16 * DAY
GITHUB_SIGNALS = ["stars", "forks", "pushed_at", "commits_30d", "license", "archived"]

RecordRow = tuple[int, Optional[str], int, str]


def stamp(at: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at))


def generated_row(dice: random.Random, number: int, observed_at: float) -> dict[str, object]:
    name = f"{dice.choice(WORDS)}-{dice.getrandbits(24):x}-{number}"
    words = dice.choices(WORDS, k=12) + [RARE_WORD] * (number % 10_000 == 7)
    return {
        "name": name, "repo": f"owner{dice.randrange(5000)}/{name}", "npm_package": name,
        "category": dice.choice(WORDS), "description": " ".join(words),
        "observed_at": stamp(observed_at)[:10], "pushed_at": stamp(observed_at - dice.randint(1, 400) * DAY)[:10],
        "stars": int(dice.paretovariate(0.6)) % 400000, "forks": dice.randrange(3000),
        "commits_30d": dice.randrange(200), "license": dice.choice(("MIT", "MIT", "Apache-2.0", "NONE")),
        "archived": dice.random() < 0.03, "weekly_downloads": dice.randrange(10**6),
        "scorecard_score": dice.choice(("", dice.randrange(101) / 10)), "has_provenance": dice.random() < 0.2,
        "signed_commits_ratio": dice.randrange(101) / 100, "hn_mentions_30d": dice.randrange(30),
    }


def generated_rows(count: int, observed_at: float) -> Iterator[dict[str, object]]:
    """The same rows for the same arguments, in no order of name."""
    dice = random.Random(1)
    return (generated_row(dice, number, observed_at) for number in range(count))


def write_roster(path: Path, rows: Iterator[dict[str, object]]) -> Path:
    first = next(rows)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(first))
        writer.writeheader()
        writer.writerow(first)
        writer.writerows(rows)
    return path


def base36(number: int) -> str:
    return (base36(number // 36) if number >= 36 else "") + "0123456789abcdefghijklmnopqrstuvwxyz"[number % 36]


def compact(body: object) -> str:
    return json.dumps(body, separators=(",", ":"))


def add_history(database: sqlite3.Connection, began: int, days: int) -> None:
    imported = database.execute(
        "SELECT e.id, e.first_row, r.body FROM entries e JOIN record r ON r.number = e.last_row ORDER BY e.id")
    entries = [(name, first_row, json.loads(body)["signals"]) for name, first_row, body in imported]
    head = database.execute("SELECT max(number) FROM record").fetchone()[0]
    dice = random.Random(2)
    members: dict[tuple[int, int], str] = defaultdict(str)

    def sweep(at: int, changing_share: float) -> Iterator[RecordRow]:
        nonlocal head
        for start in range(0, len(entries), BATCH):
            unchanged = []
            for name, first_row, signals in entries[start:start + BATCH]:
                if dice.random() >= changing_share:
                    unchanged.append(first_row)
                    continue
                signals["stars"] += dice.randrange(1, 20)
                seen = {signal: signals[signal] for signal in GITHUB_SIGNALS}
                head += 1
                yield head, name, at, compact({"observed_at": stamp(at), "signals": seen})
            if unchanged:
                head += 1
                exceptions = len(entries[start:start + BATCH]) - len(unchanged)
                yield head, None, at, compact({"observed_at": stamp(at), "unchanged": GITHUB_SIGNALS,
                                               "entries": len(unchanged), "exceptions": exceptions})
                mark = " " + base36(head)
                for first_row in unchanged:
                    members[first_row, at // MEMBER_PERIOD] += mark

    for day in range(1, days + 1):
        # The first sweep replaces every imported value with one that Assay saw itself.
        rows = sweep(began + day * DAY, 1 if day == 1 else CHANGING_SHARE)
        database.executemany("INSERT INTO record VALUES (?, ?, 'observation', 'signals', 'github', ?, ?)", rows)
    database.executemany("INSERT INTO record_members VALUES (?, ?, ?)",
                         ((*key, numbers) for key, numbers in sorted(members.items())))


def backdate(database: sqlite3.Connection, at: int) -> None:
    guard = database.execute("SELECT sql FROM sqlite_master WHERE name = 'record_no_update'").fetchone()[0]
    database.execute("DROP TRIGGER record_no_update")
    database.execute("UPDATE record SET at = ?", (at,))
    database.execute(guard)


def make_registry(folder: Path, entries: int = 100_000, days: int = 30) -> None:
    """Makes `folder` a data folder on SQLite, whose last sweep was a minute ago."""
    def assay(*words: object) -> None:
        subprocess.run([str(BINARY), "--offline", "--data", str(folder), *map(str, words)],
                       env=dict[str, str](), stdout=subprocess.DEVNULL, check=True)

    folder.mkdir(parents=True, exist_ok=True)
    began = int(time.time()) - 60 - days * DAY
    roster = write_roster(folder / "roster.csv", generated_rows(entries, began))
    assay("import", roster)
    roster.unlink()
    with contextlib.closing(sqlite3.connect(folder / "assay.db")) as database, database:
        database.execute("PRAGMA cache_size = -500000")
        backdate(database, began)
        add_history(database, began, days)
    assay("rebuild")
    assay("publish")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--days", type=int, default=30)
    options = parser.parse_args()
    make_registry(options.folder, options.entries, options.days)
