"""`assay gate` as a whole command: beside AgentShield on real repositories, and on ten times the dependencies.

REPOSITORIES is a folder of checkouts, which are only read. Without it, only the dependencies are timed.
Exits 1 if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from measure import BINARY, judge, measure
from scan import PEER, install_peer, race
from support.program import Assay

FEW_DEPENDENCIES = 2_000


def against_agentshield(repositories: Path, peer: Path, folder: Path, rounds: int) -> bool:
    """In CI the gate keeps no cache. On a person's machine it scans only what has changed."""
    ratios: dict[str, list[float]] = {"false": [], "true": []}
    for repository in sorted(path for path in repositories.iterdir() if path.is_dir()):
        options = ["--offline", "--lock-only", "--lock", str(folder / f"{repository.name}.lock"), str(repository)]
        subprocess.run([str(BINARY), "approve", *options], stdout=subprocess.DEVNULL)
        shown = ""
        for cache, each in ratios.items():
            ours, theirs = race([str(BINARY), "--set", f"gate.cache={cache}", "gate", "--json", *options],
                                [str(peer), "scan", "--path", str(repository), "--format", "json"], folder, rounds)
            each.append(theirs.seconds / ours.seconds)
            shown += f" {ours.seconds * 1000:5.0f} ms"
        items = len(json.loads((folder / "ours.out").read_text())["items"])
        files = json.loads((folder / "theirs.out").read_text())["summary"]["filesScanned"]
        megabytes = measure([str(BINARY), "--set", "gate.cache=false", "gate", *options], check=False).megabytes
        print(f"  {repository.name:26} {items:4} items, without and with the cache:{shown}, {megabytes:3.0f} MB; "
              f"agentshield {files:3} files in {theirs.seconds * 1000:4.0f} ms")
    return all([judge(f"The gate on {len(each)} repositories, with gate.cache = {cache}",
                      f"{geometric_mean(each):.1f} times as fast as agentshield, {min(each):.1f} to {max(each):.1f}",
                      "at least 20", geometric_mean(each) >= 20) for cache, each in ratios.items()])


def make_project(folder: Path, count: int) -> None:
    """One dependency in twenty is an agent package."""
    names = [f"part-{number}{'' if number % 20 else '-mcp'}" for number in range(count)]
    folder.mkdir()
    (folder / "package.json").write_text(json.dumps({"dependencies": dict.fromkeys(names, "^1.0.0")}, indent=2))
    packages = {f"node_modules/{name}": {"version": "1.0.0", "integrity": f"sha512-{name}"} for name in names}
    (folder / "package-lock.json").write_text(json.dumps({"packages": packages}, indent=2))


def with_more_dependencies(folder: Path, rounds: int) -> bool:
    assay, met = Assay(folder), []
    assay.set("net.allow", "127.0.0.0/8")
    assay.add(*({"name": f"entry-{number}", "npm_package": f"other-{number}"} for number in range(1000)))
    few, many = folder / "few", folder / "many"
    for project, count in ((few, FEW_DEPENDENCIES), (many, 10 * FEW_DEPENDENCIES)):
        make_project(project, count)
        assay.run("approve", project)
    with assay.serve("--no-jobs") as site:
        for name, source in (("the lock alone", ["--lock-only"]), ("a local registry", ["--data", str(assay.data)]),
                             ("a remote registry", ["--registry", site.url])):
            small, large = (assay.command("gate", *source, str(project)) for project in (few, many))
            first, second = race(small, large, folder, rounds)
            ratio, megabytes = second.seconds / first.seconds, measure(large).megabytes
            met.append(judge(f"{10 * FEW_DEPENDENCIES:,} dependencies, with {name}",
                             f"{second.seconds:.2f} s, {ratio:.1f} times a tenth of them, in {megabytes:.0f} MB",
                             "at most 12 times, under 128 MB", ratio <= 12 and megabytes < 128))
    return all(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="?")
    parser.add_argument("--agentshield", type=Path, help=f"its command; by default {PEER} is installed for the run")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    os.environ["ASSAY_OFFLINE"] = "1"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update(CI="", XDG_CACHE_HOME=str(folder / "cache"))
        is_met = with_more_dependencies(folder, options.rounds)
        if options.repositories:
            peer = options.agentshield or install_peer(folder / "peer")
            is_met &= against_agentshield(options.repositories.resolve(), peer, folder, options.rounds)
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
