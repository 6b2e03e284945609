#!/usr/bin/python3
"""Serves a generated registry beside nginx with the same bytes, and then during a sweep and a publication.

Exits 1 if a target is missed. It works on a copy of --data, which bench/corpus.py makes.
"""

import argparse
import contextlib
import os
import random
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator, NamedTuple, Sequence

from corpus import make_registry
from load import CLIENT_CORE, SERVER_CORE, Run, Target, Wrk, fetch_each, megabytes, nginx, on_core
from measure import judge
from support.program import Assay
from support.upstreams import TOKEN, Upstreams

READS = {"An entry's JSON": "/v1/entries/{}", "A badge": "/badge/{}.svg", "A look-up": "/v1/lookup?target=npm:{}"}
HOT_ENTRIES = 1000
MOST_MEGABYTES = 200
# nginx is quicker with its files kept open, for as long as they fit, and with sendfile only for large ones.
KEEP_OPEN = "open_file_cache max=2000;"
SEND_FILE = "sendfile on; tcp_nopush on;"


class Bench(NamedTuple):
    assay: Assay
    server: Target
    names: list[str]  # shuffled
    options: argparse.Namespace

    @property
    def folder(self) -> Path:
        return self.assay.folder

    def paths(self, count: int) -> list[str]:
        return [read.format(name) for read in READS.values() for name in self.names[:count]]


def median(runs: Sequence[Run]) -> Run:
    return sorted(runs, key=lambda run: run.rate)[len(runs) // 2]


def copy_replies(bench: Bench, paths: Sequence[str]) -> list[str]:
    """Which also fills the server's cache. Gives nginx's paths."""
    files = bench.folder / "files"
    shutil.rmtree(files, ignore_errors=True)
    files.mkdir()
    for number, body in enumerate(fetch_each(bench.server.url, paths)):
        (files / str(number)).write_bytes(body)
    return [f"/{number}" for number in range(len(paths))]


def compare(bench: Bench, label: str, paths: Sequence[str], nginx_options: str, least: float) -> bool:
    copies = copy_replies(bench, paths)
    with nginx(bench.folder, nginx_options) as peer:
        rounds = [[Wrk(bench.folder, *side, bench.options.seconds).finish()
                   for side in ((bench.server, paths), (peer, copies))] for _ in range(bench.options.rounds)]
    ours, theirs = map(median, zip(*rounds))
    ratio = statistics.median(first.rate / second.rate for first, second in rounds)
    figure = (f"{ratio:.2f} times nginx ({ours.rate:,.0f} and {theirs.rate:,.0f} a second;"
              f" {ours.microseconds_each:.1f} and {theirs.microseconds_each:.1f} µs of processor each)")
    return judge(label, figure, f"{least}", ratio >= least)


def measure_hot(bench: Bench) -> bool:
    hot = bench.names[:HOT_ENTRIES]
    return all([compare(bench, f"{label}, {len(hot):,} hot", [read.format(name) for name in hot], KEEP_OPEN, 0.8)
                for label, read in READS.items()])


def measure_all(bench: Bench) -> bool:
    return all([compare(bench, f"{label}, all at random", [read.format(name) for name in bench.names], "", 0.3)
                for label, read in READS.items()])


def measure_leaderboard(bench: Bench) -> bool:
    return compare(bench, "The leaderboard", ["/"], KEEP_OPEN + SEND_FILE, 0.6)


def measure_cold(bench: Bench) -> bool:
    """What a reply costs the first time, and after each change to its entry."""
    with serving(bench.assay, "--set", "server.cache_megabytes=0") as server:
        return all([compare(bench._replace(server=server), f"{label}, with no cache",
                            [read.format(name) for name in bench.names[:5 * HOT_ENTRIES]], "", 0.3)
                    for label, read in READS.items()])


def measure_memory(bench: Bench) -> bool:
    """Over every reply of every entry, once each has been made and the cache's room for hot ones is full."""
    paths, pid = bench.paths(len(bench.names)), bench.server.pid
    repeated = [path for path in paths[:10 * HOT_ENTRIES] for _ in range(2)]
    for _ in fetch_each(bench.server.url, paths + repeated):
        pass
    before, requests = megabytes(pid, "VmRSS"), 0
    while requests < 1_000_000:
        requests += Wrk(bench.folder, bench.server, paths, 10).finish().requests
    after, peak = megabytes(pid, "VmRSS"), megabytes(pid, "VmHWM")
    figure = f"{before:.0f} MB, then {after:.0f} after {requests:,} requests; {peak:.0f} at most"
    return judge("The server's memory", figure, f"under {MOST_MEGABYTES} MB, and flat",
                 peak < MOST_MEGABYTES and after < before * 1.05)


def sweep_and_publish(assay: Assay, seconds: int) -> None:
    """On the server's own processor, as under `assay serve`."""
    sweep = ["timeout", str(seconds), *assay.command("collect", "--source", "github")]
    subprocess.run(on_core(SERVER_CORE, *sweep), env=assay.environment(), capture_output=True)
    subprocess.run(on_core(SERVER_CORE, *assay.command("publish")), env=assay.environment(), capture_output=True,
                   check=True)


@contextlib.contextmanager
def stand_ins() -> Iterator[Upstreams]:
    """They stand for other machines, so they take only what wrk leaves of its processor."""
    def start() -> Upstreams:
        os.sched_setaffinity(0, {CLIENT_CORE})
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
        return stack.enter_context(Upstreams())

    with contextlib.ExitStack() as stack, ThreadPoolExecutor(1) as parent_of_their_threads:
        yield parent_of_their_threads.submit(start).result()


def measure_busy(bench: Bench) -> bool:
    paths = bench.paths(HOT_ENTRIES)
    list(fetch_each(bench.server.url, paths))
    with stand_ins() as upstreams, contextlib.closing(sqlite3.connect(bench.assay.data / "assay.db")) as database:
        for key, in database.execute("SELECT key FROM entry_keys WHERE key LIKE 'repo:%'"):
            upstreams.github.add(key.removeprefix("repo:"))
        bench.assay.settings.update({**upstreams.settings(), "jobs.quota_speedup": 1000})
        bench.assay.env["GITHUB_TOKEN"] = TOKEN

        def idle_then_busy() -> tuple[Run, Run, int]:
            head, = database.execute("SELECT max(number) FROM record").fetchone()
            idle = Wrk(bench.folder, bench.server, paths, 5 * bench.options.seconds, is_paced=True).finish()
            load = Wrk(bench.folder, bench.server, paths, 3600, is_paced=True)
            try:
                sweep_and_publish(bench.assay, 5 * bench.options.seconds)
            finally:
                busy = load.interrupt()
            swept, = database.execute("SELECT count(*) FROM entries WHERE last_row > ?", (head,)).fetchone()
            assert swept > 0, "the sweep changed nothing"
            return idle, busy, swept

        rounds = [idle_then_busy() for _ in range(bench.options.rounds)]
    for idle, busy, swept in rounds:
        print(f"       {busy.p99_microseconds:,} µs against {idle.p99_microseconds:,} idle,"
              f" at {busy.rate:,.0f} a second, while {swept:,} were swept and published in {busy.seconds:.0f} s")
    ratio = statistics.median(busy.p99_microseconds / idle.p99_microseconds for idle, busy, _ in rounds)
    return judge("The 99th percentile during a sweep and a publication", f"{ratio:.1f} times idle", "3", ratio <= 3)


MEASURES = {"hot": measure_hot, "leaderboard": measure_leaderboard, "cold": measure_cold, "all": measure_all,
            "memory": measure_memory, "busy": measure_busy}


@contextlib.contextmanager
def serving(assay: Assay, *words: str) -> Iterator[Target]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {SERVER_CORE})
    with assay.serve("--no-jobs", *words) as site:
        os.sched_setaffinity(0, cores)
        yield Target(site.url, site.process.pid)


def run(assay: Assay, options: argparse.Namespace) -> bool:
    with contextlib.closing(sqlite3.connect(assay.data / "assay.db")) as database:
        names = [name for name, in database.execute("SELECT id FROM entries WHERE is_public = 1 ORDER BY id")]
    random.Random(1).shuffle(names)
    with serving(assay) as server:
        bench = Bench(assay, server, names, options)
        return all([measure(bench) for name, measure in MEASURES.items() if name in (options.only or MEASURES)])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="by default, a new registry of 100,000 entries and 30 days")
    parser.add_argument("--only", choices=MEASURES, action="append")
    parser.add_argument("--seconds", type=int, default=2, help="of each run")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        assay = Assay(Path(folder))
        if options.data:
            shutil.copytree(options.data, assay.data)
        else:
            make_registry(assay.data)
        os.sync()  # or the disk would be writing the copy during the measurements
        return int(not run(assay, options))


if __name__ == "__main__":
    sys.exit(main())
