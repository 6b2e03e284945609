"""Times `assay uses` beside `assay lookup`, on a registry that has taken many reports of 200 items.

Usage: bench/uses.py [REPORTS]. Exits 1 if a target is missed.
"""

import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from measure import judge
from support.company import Reporter
from support.program import Assay

PACKAGES, ITEMS, ROUNDS = 10_000, 200, 15


def report_all(assay: Assay, reports: int) -> list[tuple[str, int]]:
    """Popularity falls with rank, so the first package is in every report. Gives the packages, most used first."""
    chance, counts = random.Random(1), Counter[str]()
    assay.set("server.rate_limit", 1_000_000)
    with assay.serve("--no-jobs") as site:
        reporter, began = Reporter(assay, site), time.monotonic()
        for number in range(reports):
            names: set[str] = set()
            while len(names) < ITEMS:
                names.add(f"tool-{int(PACKAGES ** chance.random())}")
            counts.update(names)
            reporter.send(f"project-{number}", *(
                {"name": name, "purl": f"pkg:npm/{name}@1.{chance.randrange(3)}.0", "files": [".mcp.json"]}
                for name in sorted(names)))
        print(f"{reports:,} reports of {ITEMS} items were taken in {time.monotonic() - began:.0f} s")
    return counts.most_common()


def median_seconds(assay: Assay, commands: list[list[str]]) -> list[float]:
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(ROUNDS):
        for words, taken in zip(commands, times):
            began = time.perf_counter()
            assay.run(*words, status=None if words[0] == "lookup" else 0)
            taken.append(time.perf_counter() - began)
    return [statistics.median(taken) for taken in times]


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        assay = Assay(Path(scratch))
        assay.add(*({"name": f"Tool {n}", "kind": "mcp", "npm_package": f"tool-{n}"} for n in range(1, 1000)))
        ranked = report_all(assay, int(sys.argv[1]) if len(sys.argv) > 1 else 5000)
        questions = {f"of a package in {count:,} reports": ["uses", f"npm:{name}"]
                     for name, count in (ranked[len(ranked) // 2], ranked[100], ranked[0])}
        questions["for the overview"] = ["uses"]
        # Few things are denied, so that the whole list must be judged to find them.
        for name, _ in ranked[::1000]:
            assay.run("block", f"npm:{name}", "--reason", "A test")
        for name, _ in ranked[1:40]:
            assay.run("allow", f"npm:{name}@*", "--reason", "A test")
        questions |= {f"--show {which}": ["uses", "--show", which] for which in ("unapproved", "denied")}
        lookup, *answers = median_seconds(assay, [["lookup", "npm:tool-1"], *questions.values()])
    print(f"A look-up takes {lookup * 1000:.1f} ms")
    met = [judge(f"`uses` {question}", f"{seconds * 1000:.1f} ms, {seconds / lookup:.1f} times a look-up", "under 10",
                 seconds < 10 * lookup) for question, seconds in zip(questions, answers)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
