#!/usr/bin/python3
"""Sweeps a roster against stand-ins that delay each reply and enforce their quotas, and then sweeps
it again with a fifth of all replies failing. Exits 1 if a target is missed."""

import argparse
import json
import os
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import Cost, measure
from support.program import Assay
from support.upstreams import FAULTS, TOKEN, Pace, Quota, Upstreams, days_ago

Json = dict[str, Any]

MOST_REQUESTS_PER_REPOSITORY = 0.06
MOST_MEGABYTES = 128
FAILING_SHARE = 0.2
REST_REQUESTS_PER_REPOSITORY = 2  # the repository, and its count of commits

# A stall and a 429 each cost seconds of real time, so they are drawn less often.
FAULT_MIX = [fault for fault in FAULTS for _ in range(1 if fault in ("stall", "429") else 20)]
SOURCES_OF_SIGNAL = {
    "signed_commits_ratio": ["github_signatures"],
    "weekly_downloads": ["npm_downloads", "pypistats"],
    "has_provenance": ["npm_release", "pypi_release"],
    "scorecard_score": ["scorecard"],
    "hn_mentions_30d": ["hn"],
    "public_actions_30d": ["public_actions"],
    "advisories": ["osv"],
}


@dataclass
class Sweep:
    started: str
    cost: Cost
    result: Json


def add_project(up: Upstreams, n: int) -> Json:
    """Of every ten, three are on npm, two on PyPI and four have a Scorecard result."""
    repo = f"Owner{n}/agent"
    row: Json = {"id": f"agent-{n}", "repo": repo}
    up.github.add(repo, stars=n + 1, commits_30d=n % 90 + 1, signed=n % 99 + 1)
    if n % 10 < 3:
        row["npm_package"] = f"@owner{n}/agent" if n % 10 == 0 else f"agent{n}"
        up.add_package("npm", row["npm_package"], repo=repo, built_from=repo if n % 2 else None)
    if n % 10 in (2, 3):
        row["pypi_package"] = f"agent{n}"
        up.add_package("pypi", row["pypi_package"], repo=repo)
    if n % 50 == 3:
        row["fingerprints"] = "Co-authored-by: agent"
        up.osv.add(f"GHSA-{n}", "PyPI", row["pypi_package"], database_specific={"severity": "HIGH"})
    if n % 10 > 6:
        up.scorecard.scores[repo] = 6.4
    if n % 10 == 6:
        up.depsdev.scorecards[repo.lower()] = 5.5
    return row


def prepare(assay: Assay, up: Upstreams, options: argparse.Namespace) -> None:
    minute, hour = 60 / options.speedup, 3600 / options.speedup
    up.github.quotas = {"graphql": Quota(5000, hour), "core": Quota(5000, hour), "search": Quota(30, minute)}
    up.pypistats.paces = [Pace(5, minute / 60), Pace(30, minute)]
    up.npm_downloads.paces = [Pace(40, minute / 6)]
    up.hn.paces = [Pace(10000, hour)]
    up.github.search_counts["commits", "agent"] = 12
    for service in up.services().values():
        service.delay = options.delay
    assay.settings = {
        **up.settings(),
        "net.timeout_seconds": 2,
        "jobs.quota_speedup": options.speedup,
        "jobs.wait_seconds": hour + 5,
        "jobs.retry_seconds": 86400,  # so that each failure is still in the report afterwards
    }
    assay.env["GITHUB_TOKEN"] = TOKEN
    assay.add(*(add_project(up, n) for n in range(options.entries)))


def sweep(assay: Assay) -> Sweep:
    """Exit status 3 says only that a source failed, which the result counts."""
    result, started = assay.folder / "result.json", days_ago(0)
    shell = ["sh", "-c", '"$@" >"$0" 2>"$0.log" || [ $? = 3 ]', str(result)]
    cost = measure([*shell, *assay.command("collect", "--json")], assay.environment())
    return Sweep(started, cost, json.loads(result.read_text()))


def known_signals(assay: Assay) -> dict[tuple[str, str], Json]:
    known = {}
    for entry in assay.json("list")["entries"]:
        advisories = entry["advisories"] or {}
        signals = {**entry["signals"], "advisories": {**advisories, "value": advisories.get("count")}}
        known.update({(entry["id"], name): signal for name, signal in signals.items()})
    return {key: signal for key, signal in known.items() if signal["value"] is not None}


def count_unreported(assay: Assay, signals: dict[tuple[str, str], Json], since: str) -> tuple[int, int]:
    """How many signals the sweep did not renew, and for how many of them the report names no failure."""
    sources = assay.json("status", status=None)["sources"]
    named = {(source["name"], failure["subject"]) for source in sources for failure in source["failures"]}
    stale = [key for key, signal in signals.items() if signal["observed_at"] < since]
    unreported = [
        (entry, name)
        for entry, name in stale
        if not any((source, entry) in named for source in SOURCES_OF_SIGNAL.get(name, ["github"]))
    ]
    return len(stale), len(unreported)


def report(label: str, figure: str, is_met: bool = True) -> bool:
    print(f"  {label:<44}{figure}{'' if is_met else '   MISSED'}", flush=True)
    return is_met


def report_costs(up: Upstreams, done: Sweep) -> bool:
    requests = sum(len(service.requests) for service in up.services().values())
    exceeded = sum(service.quotas_exceeded() for service in up.services().values())
    report("time, and processor time", f"{done.cost.seconds:.0f} s, {done.cost.processor_seconds:.0f} s")
    report("requests", f"{requests:,}")
    return all([
        report("requests over a quota", str(exceeded), exceeded == 0),
        report("peak memory", f"{done.cost.megabytes:.0f} MB", done.cost.megabytes < MOST_MEGABYTES),
    ])


def measure_clean_sweep(assay: Assay, up: Upstreams, entries: int) -> bool:
    print(f"{entries:,} entries, every source answering")
    done = sweep(assay)
    asked = [request for request in up.github.requests if not request.path.startswith("/search/")]
    signatures = sum(b"latest:" in request.body for request in asked)
    share = (len(asked) - signatures) / entries
    unfinished = sum(done.result[outcome] for outcome in ("failed", "postponed", "skipped"))
    beside = f"{share:.3f}, {REST_REQUESTS_PER_REPOSITORY / share:.0f} times fewer than by REST"
    return all([
        report_costs(up, done),
        report("GitHub requests a repository, core signals", beside, share <= MOST_REQUESTS_PER_REPOSITORY),
        report("GitHub requests a repository, signatures", f"{signatures / entries:.3f}"),
        report("jobs done, and not done", f"{done.result['done']:,}, {unfinished}", unfinished == 0),
    ])


def measure_failing_sweep(assay: Assay, up: Upstreams) -> bool:
    print("Again, with a fifth of all replies failing")
    before = known_signals(assay)
    for repository in up.github.repositories.values():
        repository.pushed_at = days_ago(1)  # so that signatures are asked for again
    for seed, service in enumerate(up.services().values()):
        service.requests.clear()
        service.fail_at_random(FAILING_SHARE, FAULT_MIX, seed)
    time.sleep(1)
    done = sweep(assay)

    after = known_signals(assay)
    changed = [key for key, was in before.items() if key not in after or after[key]["value"] != was["value"]]
    lost = [key for key in changed if key[1] != "pushed_at" or key not in after]
    stale, unreported = count_unreported(assay, after, done.started)
    faults = sum(bool(request.fault) for service in up.services().values() for request in service.requests)
    return all([
        report_costs(up, done),
        report("replies that failed, and jobs that did", f"{faults:,}, {done.result['failed']:,}"),
        report("known signals lost or changed", f"{len(lost)} of {len(before):,}", not lost),
        report("signals not renewed, yet not in the report", f"{unreported} of {stale:,}", unreported == 0),
    ])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=10_000)
    parser.add_argument("--delay", type=float, default=0.1, help="of each reply, in seconds")
    parser.add_argument("--speedup", type=float, default=30, help="how much faster the quotas' clock runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Upstreams() as up:
        assay = Assay(Path(folder), os.environ.get("ASSAY_DATABASE_URL"))
        prepare(assay, up, options)
        met = [measure_clean_sweep(assay, up, options.entries), measure_failing_sweep(assay, up)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
