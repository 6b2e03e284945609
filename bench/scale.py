"""Imports and publishes 10,000 and 100,000 generated entries, beside a bare load into SQLite.

Usage: bench/scale.py [--postgres]. Exits 1 if ten times the entries cost more than 12 times the
time, or if memory reaches 256 MB.
"""

import contextlib
import csv
import random
import sys
import tempfile
from pathlib import Path
from typing import Optional

from measure import measure
from support.postgres import Postgres
from support.program import Assay

WORDS = "agent code browser memory search workflow data voice graph planner sandbox review".split()
BARE_LOAD = """
import csv, sqlite3, sys
rows = csv.reader(open(sys.argv[1]))
header = next(rows)
with sqlite3.connect(sys.argv[2]) as database:
    database.execute(f"CREATE TABLE roster ({','.join(header)}, PRIMARY KEY (name))")
    database.executemany(f"INSERT INTO roster VALUES ({','.join('?' * len(header))})", rows)
"""


def generated_row(dice: random.Random, number: int) -> dict[str, object]:
    name = f"{dice.choice(WORDS)}-{dice.getrandbits(24):x}-{number}"
    return {
        "name": name, "repo": f"owner{dice.randrange(5000)}/{name}", "npm_package": name,
        "category": dice.choice(WORDS), "description": " ".join(dice.choices(WORDS, k=12)),
        "observed_at": "2026-05-26", "pushed_at": f"{dice.choice((2025, 2026))}-{dice.randint(1, 5):02}-15",
        "stars": int(dice.paretovariate(0.6)) % 400000, "forks": dice.randrange(3000),
        "commits_30d": dice.randrange(200), "license": dice.choice(("MIT", "Apache-2.0", "NONE")),
        "archived": dice.random() < 0.03, "weekly_downloads": dice.randrange(10**6),
        "scorecard_score": dice.choice(("", dice.randrange(101) / 10)), "has_provenance": dice.random() < 0.2,
        "signed_commits_ratio": dice.randrange(101) / 100, "hn_mentions_30d": dice.randrange(30),
    }


def run(count: int, postgres: Optional[Postgres]) -> tuple[float, float]:
    """The seconds and the peak megabytes of importing and publishing."""
    with tempfile.TemporaryDirectory() as folder:
        roster = Path(folder, "roster.csv")
        dice = random.Random(1)
        with roster.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(generated_row(dice, 0)))
            writer.writeheader()
            writer.writerows(generated_row(dice, number) for number in range(count))

        assay = Assay(Path(folder), postgres.new_database() if postgres else None)
        assay.run("list")
        imported = measure(assay.command("import", roster), assay.environment())
        published = measure(assay.command("publish"), assay.environment())
        assert assay.json("publish")["manifest"]["entry_count"] == count
        bare = measure([sys.executable, "-c", BARE_LOAD, str(roster), f"{folder}/bare.db"])
    print(f"{count:>7,} import  {imported}   {imported.seconds / bare.seconds:.0f} times a bare load")
    print(f"{count:>7,} publish {published}")
    return imported.seconds + published.seconds, max(imported.megabytes, published.megabytes)


def main() -> int:
    with contextlib.ExitStack() as stack:
        postgres = stack.enter_context(Postgres()) if "--postgres" in sys.argv else None
        small, _ = run(10_000, postgres)
        large, peak = run(100_000, postgres)
    print(f"Ten times the entries: {large / small:.1f} times the time (at most 12), {peak:.0f} MB (under 256)")
    return int(large / small > 12 or peak >= 256)


if __name__ == "__main__":
    sys.exit(main())
