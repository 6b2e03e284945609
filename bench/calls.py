#!/usr/bin/python3
"""Times what users call: the export, a look-up for a past time, a search, the list of allowed servers, a long tool
list, uncached and hot replies beside nginx, the audit and the rebuild; and every other command that reads and every
route, on a registry and on one a tenth of its size. Times are of the processor unless they say otherwise. It takes
about four minutes, and exits 1 if a target is missed."""

import argparse
import contextlib
import itertools
import json
import os
import re
import resource
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable, NamedTuple, Optional

import serve
from corpus import COMMON_WORD, DAY, generated_rows, make_registry, stamp, write_roster
from measure import Cost, judge, measure
from support.mcp_peer import tool
from support.program import Assay, Site
from support.registry import row

ROUNDS = 9
TOOLS = 5000
ALLOWED_SERVERS = 40
# What 0.1.0 took for 100,000 entries, in seconds of the processor that docs/performance.md names.
FIRST_RELEASE_SECONDS = {"audit": 20, "rebuild": 36}
COMMANDS = [
    "show {id}", "explain {id}", "history {id}", "lookup {id}", "attestation show {id}", "list --limit 50",
    "search quokka", "events", "status", "rank", "proposals", "disputes", "updates", "review list", "review queue",
    "policy show", "operators log", "show no-such-entry",
]


class Bench(NamedTuple):
    folder: Path
    small: Assay
    large: Assay
    options: argparse.Namespace


def registry_in(folder: Path, entries: int = 0) -> Assay:
    assay = Assay(folder)
    assay.data.mkdir(parents=True)
    assay.set("server.rate_limit", 0)
    if entries:
        make_registry(assay.data, entries)
    return assay


def ask(assay: Assay, question: str) -> str:
    with contextlib.closing(sqlite3.connect(assay.data / "assay.db")) as database:
        return str(database.execute(question).fetchone()[0])


def some_id(assay: Assay) -> str:
    return ask(assay, "SELECT id FROM entries ORDER BY first_row LIMIT 1 OFFSET 99")


def cost(assay: Assay, *words: object) -> Cost:
    return measure(assay.command(*words), assay.environment())


def quick_ms(assay: Assay, *words: object, rounds: int = ROUNDS) -> float:
    """For commands that end sooner than GNU time can tell."""
    def once() -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        assay.run(*words, status=None)
        return 1000 * (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)

    return statistics.median(once() for _ in range(rounds))


def request_ms(site: Site, path: str) -> float:
    began = time.perf_counter()
    # A registry that runs no jobs is never ready.
    assert site.get(path).status < 500 or path == "/readyz", path
    return 1000 * (time.perf_counter() - began)


def settled_cost(command: list[str], environment: Optional[dict[str, str]] = None) -> Cost:
    """Without the disk still writing what came before."""
    os.sync()
    return measure(command, environment)


def bytes_since(site: Path, moment: float) -> int:
    return sum(file.st_size for path in site.rglob("*") if path.is_file() and (file := path.stat()).st_mtime >= moment)


def time_export(bench: Bench) -> bool:
    count, sites = bench.options.exported, [bench.folder / f"site{number}" for number in range(3)]
    assay = registry_in(bench.folder / "exported", count)

    def export(site: Path) -> Cost:
        return settled_cost(assay.command("export", site), assay.environment())

    pairs = [(export(site), settled_cost(["cp", "-r", str(site), f"{site}-copy"])) for site in sites]
    assay.run("import", write_roster(bench.folder / "changes.csv", (
        {"repo": each["repo"], "observed_at": stamp(time.time()), "stars": 123456}
        for each in itertools.islice(generated_rows(count, time.time()), 0, None, 100))))
    assay.run("publish")
    changed_at = time.time()
    first, copy, again = (sorted(costs)[1] for costs in (*zip(*pairs), map(export, sites)))
    share = bytes_since(sites[0], changed_at) / bytes_since(sites[0], 0)
    print(f"export {first}\ncp -r  {copy}\nagain  {again}, and {share:.0%} of the bytes were in files that differed")

    def ratio(work: str, ours: Cost, other: Cost, most: float) -> bool:
        by_clock, by_processor = ours.seconds / other.seconds, ours.processor_seconds / other.processor_seconds
        return judge(work, f"{by_clock:.2f} by the clock ({by_processor:.2f})", f"at most {most}", by_clock <= most)

    return all([ratio(f"Export of {count:,} entries, over cp -r", first, copy, 2),
                ratio("Export after 1% changed, over the first", again, first, 0.1)])


def time_past_lookup(bench: Bench) -> bool:
    words = ("lookup", f"npm:{some_id(bench.large)}")
    present = quick_ms(bench.large, *words)
    past = quick_ms(bench.large, *words, "--as-of", stamp(time.time() - 20 * DAY))
    return judge("A look-up as of 20 days ago, over a present one", f"{past / present:.1f} ({past:.0f} ms)",
                 "at most 3", past <= 3 * present)


def time_search(bench: Bench) -> bool:
    small, large = (quick_ms(assay, "search", COMMON_WORD, rounds=3) for assay in (bench.small, bench.large))
    began = time.perf_counter()
    with subprocess.Popen(bench.large.command("search", COMMON_WORD), env=bench.large.environment(),
                          stdout=subprocess.PIPE) as search:
        assert search.stdout and search.stdout.readline()
        first_ms = 1000 * (time.perf_counter() - began)
        search.kill()
    return all([
        judge("A search in ten times the entries", f"{large / small:.1f} ({large:.0f} ms)", "at most 12",
              large <= 12 * small),
        judge("Its first screen", f"{first_ms:.0f} ms by the clock", "under 100 ms", first_ms < 100),
    ])


def allowed_page_ms(folder: Path, count: int) -> tuple[float, float]:
    """The first request of a new server that has its connection, and a later one, as medians of five."""
    assay = registry_in(folder)
    names = [f"example.acme/server-{number:06}" for number in range(count)]
    assay.run("import", "-", stdin=json.dumps({"servers": [row(name) for name in names]}))
    allowed = [re.sub(r"\W", "-", name) for name in names[::count // ALLOWED_SERVERS]]
    for entry in allowed:
        assay.run("allow", f"id:{entry}", "--reason", "For the benchmark")
    assay.set("registry.only_allowed", "true")

    def first_and_later() -> tuple[float, float]:
        with assay.serve("--no-jobs") as site:
            site.get("/v1/entries?limit=1")
            # They are spelled differently, so that neither is answered from the server's cache.
            times = request_ms(site, "/v0.1/servers?limit=30"), request_ms(site, "/v0.1/servers?limit=030")
            assert len(site.get("/v0.1/servers").json()["servers"]) == 30
        return times

    runs = [first_and_later() for _ in range(5)]
    return statistics.median(first for first, _ in runs), statistics.median(later for _, later in runs)


def time_allowed(bench: Bench) -> bool:
    count = bench.options.servers
    (small, _), (large, later) = (allowed_page_ms(bench.folder / f"mcp{size}", size) for size in (count // 10, count))
    figure = f"{large / small:.1f} by the clock ({large:.1f} ms among {count:,}, and {later:.1f} ms after)"
    return judge("The first page of allowed servers among ten times the refused", figure, "under 2", large < 2 * small)


def flat_tool(name: str) -> object:
    about = "The {} of the record to work on, as an earlier call gave it, in the form that the service uses for them."
    return tool(name, "Looks up a record by its id, and returns its fields. " * 6,
                **{field: about.format(field) for field in "id owner project region page size order since".split()})


def nested_tool(name: str) -> object:
    def fields(names: str, schema: dict[str, Any]) -> dict[str, Any]:
        return {"type": "object", "required": names.split()[:2], "properties": {
            field: {**schema, "description": f"The {field} to use in {name}."} for field in names.split()}}

    inner = fields("id owner page", {"type": "string"})
    return {"name": name, "description": "Looks up a record by its id, and returns its fields. " * 4,
            "inputSchema": fields("record filter order", inner), "annotations": {"readOnlyHint": True}}


def time_inspect(bench: Bench) -> bool:
    """The tools are the size of the average in well-known servers, 1.7 kB. The nested ones also have about as many
    objects as those, 19."""
    met = []
    for shape, make in {"flat": flat_tool, "nested": nested_tool}.items():
        path = bench.folder / "tools.json"
        path.write_text(json.dumps({"tools": [make(f"get_record_{number}") for number in range(TOOLS)]}))
        peak = cost(bench.small, "inspect", path).megabytes
        figure = f"{peak:.0f} MB for a file of {path.stat().st_size / 1e6:.1f}"
        met.append(judge(f"Inspecting {TOOLS:,} tools with {shape} schemas", figure, "at most 64", peak <= 64))
    return all(met)


def time_replies(bench: Bench) -> bool:
    os.sync()
    return serve.run(bench.large, argparse.Namespace(only=["hot", "cold"], seconds=2, rounds=3))


def time_record(bench: Bench) -> bool:
    count = int(ask(bench.large, "SELECT count(*) FROM entries"))
    met = []
    for command, before in FIRST_RELEASE_SECONDS.items():
        spent, most = cost(bench.large, command), before / 2 * count / 100_000
        met.append(judge(f"{command} of {count:,} entries", str(spent).strip(), f"at most {most:g} s",
                         spent.processor_seconds <= most))
    return all(met)


def time_routes(assay: Assay) -> dict[str, float]:
    patterns = [each["path"] for each in assay.json("routes")["routes"] if each["method"] == "GET"]
    entry = some_id(assay)
    with assay.serve("--no-jobs") as site:
        return {f"GET {pattern}": request_ms(site, pattern.replace("{id}", entry))
                for pattern in patterns if "{" not in pattern.replace("{id}", "")}


def time_the_rest(bench: Bench) -> bool:
    small, large = ({
        **{f"assay {line}": quick_ms(assay, *line.format(id=some_id(assay)).split(), rounds=1) for line in COMMANDS},
        **time_routes(assay),
    } for assay in (bench.small, bench.large))
    print(f"The slowest of {len(large)} commands and routes, in ms at each size; routes by the clock:")
    for call in sorted(large, key=large.__getitem__, reverse=True)[:15]:
        print(f"  {small[call]:8.1f} {large[call]:8.1f}  {call}")
    return True


MEASURES: dict[str, Callable[[Bench], bool]] = {
    "export": time_export, "past": time_past_lookup, "search": time_search, "allowed": time_allowed,
    "inspect": time_inspect, "replies": time_replies, "rest": time_the_rest, "record": time_record,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder from bench/corpus.py; by default one is made")
    parser.add_argument("--only", choices=MEASURES, action="append")
    parser.add_argument("--exported", type=int, default=2000, help="entries in the registry that is exported")
    parser.add_argument("--servers", type=int, default=30_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        large = registry_in(folder / "large", 0 if options.data else 100_000)
        if options.data:
            shutil.copytree(options.data, large.data, dirs_exist_ok=True)
        small = registry_in(folder / "small", int(ask(large, "SELECT count(*) FROM entries")) // 10)
        bench = Bench(folder, small, large, options)
        met = [each(bench) for name, each in MEASURES.items() if name in (options.only or MEASURES)]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
