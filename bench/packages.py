#!/usr/bin/python3
"""Reads real packages beside GuardDog, compares the tools read from their source with those that they
list, and sweeps generated packages. The real ones and GuardDog are installed once, with npm and pip."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import BINARY, Cost, judge, measure
from support.releases import Shelf, tool_js
from support.upstreams import Upstreams

NPM = {
    "@modelcontextprotocol/server-everything": "2026.8.31", "@modelcontextprotocol/server-filesystem": "2026.8.31",
    "@modelcontextprotocol/server-memory": "2026.8.31", "@playwright/mcp": "0.0.88", "firecrawl-mcp": "3.22.2",
}
PYPI = {"mcp-server-fetch": "2026.10.24", "mcp-server-git": "2026.10.19", "mcp-server-time": "2026.10.19"}
GUARDDOG = "guarddog==3.2.0"
WITHOUT_NETWORK = ["bwrap", "--dev-bind", "/", "/", "--unshare-net"]
ASSAY = [str(BINARY), "--offline"]


def run(*command: object, cwd: Path | None = None) -> None:
    subprocess.run(list(map(str, command)), cwd=cwd, check=True, stdout=subprocess.DEVNULL)


def install(folder: Path) -> None:
    if (folder / "ready").exists():
        return
    (folder / "archives").mkdir(parents=True, exist_ok=True)
    npm = [f"{name}@{version}" for name, version in NPM.items()]
    pypi = [f"{name}=={version}" for name, version in PYPI.items()]
    run("npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, *npm)
    run("npm", "pack", "--silent", "--ignore-scripts", *npm, cwd=folder / "archives")
    for name, wanted in (("servers", pypi), ("peer", [GUARDDOG])):
        run("python3", "-m", "venv", folder / name)
        run(folder / name / "bin/pip", "install", "--quiet", *wanted)
    run(folder / "servers/bin/pip", "download", "--quiet", "--no-deps", "--dest", folder / "archives", *pypi)
    (folder / "ready").touch()


def inspect(*words: object) -> tuple[set[str], str]:
    done = subprocess.run([*ASSAY, "--json", "inspect", *map(str, words)], capture_output=True, text=True)
    report = json.loads(done.stdout)
    return set(report["tool_names"]), report["tier"]


def compare_tools(folder: Path) -> bool:
    shares, tiers = [], set()
    for name in [*NPM, *PYPI]:
        if name in NPM:
            source = folder / "node_modules" / name
            arguments = ["/tmp"] if name.endswith("filesystem") else []
            listed, _ = inspect("--confined", "--env", "FIRECRAWL_API_KEY=none", source, "--", *arguments)
        else:
            source = next((folder / "archives").glob(f"{name.replace('-', '_')}-*.whl"))
            listed, _ = inspect("--run", "--", folder / "servers/bin" / name)
        read, tier = inspect(source)
        shares.append(len(read & listed) / len(listed))
        tiers.add(tier)
        print(f"  {name:42} lists {len(listed):2}; {len(read & listed):2} read, {len(read - listed):2} more; {tier}")
    return judge("tools read from source", f"{min(shares):.0%} at least", "90%, and none dangerous",
                 min(shares) >= 0.9 and "dangerous" not in tiers)


def mean_cost(runs: int, command: list[str]) -> Cost:
    """Timed together, since GNU time counts in hundredths of a second. Either program's exit status is its verdict."""
    loop = f'for _ in $(seq {runs}); do "$@" 2>/dev/null; [ $? -le 3 ] || exit 1; done'
    total = measure(["sh", "-c", loop, "sh", *command])
    return Cost(total.seconds / runs, total.processor_seconds / runs, total.megabytes)


def compare_speed(folder: Path, rounds: int) -> bool:
    ours, peers = [], []
    for archive in sorted((folder / "archives").iterdir()):
        peer = [*WITHOUT_NETWORK, str(folder / "peer/bin/guarddog")]
        peer += ["pypi" if archive.suffix == ".whl" else "npm", "scan", str(archive)]
        subprocess.run(peer, check=True, capture_output=True)
        ours.append(mean_cost(10 * rounds, [*ASSAY, "inspect", str(archive)]))
        peers.append(mean_cost(rounds, peer))
        print(f"  {archive.name[:52]:52} assay {ours[-1]}   guarddog {peers[-1]}")
    ratio = sum(cost.processor_seconds for cost in peers) / sum(cost.processor_seconds for cost in ours)
    bundles = mean_cost(1, [*ASSAY, "inspect", str(folder / "node_modules" / "playwright-core")])
    print(f"  {'playwright-core, with 10 MB of bundles':52} assay {bundles}")
    megabytes = max(cost.megabytes for cost in [*ours, bundles])
    return judge("reading a package", f"{ratio:.0f} times GuardDog's speed", "20 times", ratio >= 20) & judge(
        "its memory", f"{megabytes:.0f} MB", "under 256 MB", megabytes < 256)


def sweep(count: int) -> Cost:
    with Upstreams() as upstreams, tempfile.TemporaryDirectory() as data:
        shelf, rows = Shelf(upstreams), []
        for n in range(count):
            body = f"fetch('https://api{n}.example')"
            tools = "".join(tool_js(f"get_{k}", f"Looks up a record of type {k}.", body) for k in range(10))
            shelf.npm(f"server-{n}", "1.0.0", {"index.js": tools})
            rows.append({"name": f"server {n}", "kind": "mcp", "npm_package": f"server-{n}"})
        assay = [*ASSAY, "--data", data, *upstreams.options(registries=True)]
        subprocess.run(
            [*assay, "import", "-"], input=json.dumps(rows), text=True, check=True, stdout=subprocess.DEVNULL)
        cost = measure([*assay, "collect", "--source", "release"])
        entries = json.loads(subprocess.check_output([*assay, "list", "--json"]))["entries"]
        assert sum(entry["register"]["tool_count"] for entry in entries) == 10 * count == 10 * len(shelf.downloads())
    print(f"  {count:5} packages {cost}")
    return cost


def compare_sweeps(count: int) -> bool:
    small, large = sweep(count // 10), sweep(count)
    growth = large.processor_seconds / small.processor_seconds
    return judge("ten times the packages", f"{growth:.1f} times the processor", "at most 12 times", growth <= 12)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--packages", type=int, default=2000, help="in the larger sweep")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--keep", type=Path, default=BINARY.parent / "bench-packages", help="where to install")
    options = parser.parse_args()
    os.environ.pop("ASSAY_DATA", None)
    folder = options.keep.resolve()
    install(folder)
    return int(not compare_tools(folder) & compare_speed(folder, options.rounds) & compare_sweeps(options.packages))


if __name__ == "__main__":
    sys.exit(main())
