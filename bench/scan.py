"""`assay scan` as a whole command: against AgentShield on a corpus of real skills, against Cisco's skill scanner on
whole skill folders, and against sha256sum on 100 MB.

The two sides of each comparison take turns, and medians are compared. Both engines must give the same findings.
Exits 1 if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from measure import BINARY, judge, measure

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("ASSAY_TEST_DATA", ROOT.parent / "shared" / "data"))
PEER = "ecc-agentshield@1.6.0"
BULK_BYTES = 100_000_000


@dataclass
class Run:
    seconds: float
    processor_seconds: float


def time_once(command: list[str], folder: Path, output: Path) -> Run:
    """Finer than measure(), which counts in hundredths of a second."""
    with output.open("wb") as sink:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=sink, stderr=subprocess.DEVNULL)
        _, _, usage = os.wait4(process.pid, 0)
    return Run(time.perf_counter() - started, usage.ru_utime + usage.ru_stime)


def race(ours: list[str], theirs: list[str], folder: Path, rounds: int) -> tuple[Run, Run]:
    """Leaves the last output of each in ours.out and theirs.out. The first round only warms the caches."""
    turns = [
        (time_once(ours, folder, folder / "ours.out"), time_once(theirs, folder, folder / "theirs.out"))
        for _ in range(rounds + 1)
    ]
    ours_run, theirs_run = (
        Run(median(run.seconds for run in side), median(run.processor_seconds for run in side))
        for side in zip(*turns[1:])
    )
    return ours_run, theirs_run


def show(name: str, run: Run) -> None:
    print(f"  {name:12} {run.seconds * 1000:7.0f} ms {run.processor_seconds * 1000:7.0f} ms of processor")


def scan_command(path: Path, *options: str) -> list[str]:
    return [str(BINARY), "--offline", *options, "scan", "--json", str(path)]


def scanned_skills(output: Path, expected: int) -> list[dict[str, object]]:
    report = json.loads(output.read_text())
    if len(report["skills"]) != expected or not report["complete"]:
        sys.exit("assay did not scan every skill")
    return list(report["skills"])


def install_peer(folder: Path) -> Path:
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", str(folder), PEER], check=True)
    return folder / "node_modules" / ".bin" / "agentshield"


def fixed_cost(folder: Path, rounds: int) -> None:
    (folder / "tiny").mkdir()
    (folder / "tiny" / "SKILL.md").write_text("---\nname: tiny\ndescription: Greets.\n---\nSay hello.\n")
    scan, start = race(scan_command(folder / "tiny"), [str(BINARY), "--version"], folder, 10 * rounds)
    print(f"One tiny skill takes {scan.seconds * 1000:.1f} ms, and --version {start.seconds * 1000:.1f} ms")


def against_agentshield(corpus: Path, peer: Path, folder: Path, rounds: int) -> bool:
    manifests = sorted(corpus.rglob("SKILL.md"))
    flat = folder / "flat" / "skills"  # the only layout in which the peer sees skills
    flat.mkdir(parents=True)
    for number, manifest in enumerate(manifests):
        (flat / f"{manifest.parent.name}-{number}.md").write_bytes(manifest.read_bytes())

    peer_command = [str(peer), "scan", "--path", str(flat.parent), "--format", "json"]
    ours, theirs = race(scan_command(corpus), peer_command, folder, rounds)
    if json.loads((folder / "theirs.out").read_text())["summary"]["filesScanned"] != len(manifests):
        sys.exit("agentshield did not scan every skill")
    fallback = time_once(scan_command(corpus, "--set", "scan.engine=pcre2"), folder, folder / "fallback.out")
    if scanned_skills(folder / "ours.out", len(manifests)) != scanned_skills(folder / "fallback.out", len(manifests)):
        sys.exit("the two engines disagree")

    print(f"{len(manifests)} skills")
    show("assay", ours)
    show("PCRE2 alone", fallback)
    show("agentshield", theirs)
    ratio = theirs.seconds / ours.seconds
    return judge("The corpus", f"{ratio:.1f} times as fast as agentshield", "at least 20", ratio >= 20)


def against_cisco(folders: Path, peers: Path, folder: Path, rounds: int) -> bool:
    """The peer takes minutes, so it runs once: in one process, with no model and no network."""
    skills = sorted(path.parent for path in folders.rglob("SKILL.md") if not path.is_symlink())
    command = [str(BINARY), "--offline", "scan", "--json", *map(str, skills)]
    runs = [time_once(command, folder, folder / "ours.out") for _ in range(rounds + 1)][1:]
    ours = Run(median(run.seconds for run in runs), median(run.processor_seconds for run in runs))
    if len(json.loads((folder / "ours.out").read_text())["skills"]) < len(skills):
        sys.exit("assay did not scan every skill")

    (folder / "paths").write_text("".join(f"{skill}\n" for skill in skills))
    peer = 'exec unshare --map-root-user --net "$0" "$1" skill <paths'
    script = Path(__file__).resolve().with_name("accuracy_peers.py")
    theirs = time_once(["sh", "-c", peer, str(peers / "bin" / "python"), str(script)], folder, folder / "theirs.out")
    if len((folder / "theirs.out").read_text().split()) != len(skills):
        sys.exit("Cisco's scanner did not judge every skill")

    print(f"{len(skills)} whole skill folders")
    show("assay", ours)
    show("Cisco", theirs)
    ratio = theirs.seconds / ours.seconds
    return judge("Whole folders", f"{ratio:.0f} times as fast as Cisco's scanner", "at least 50", ratio >= 50)


def against_sha256sum(corpus: Path, folder: Path, rounds: int) -> bool:
    originals = sorted(corpus.rglob("SKILL.md"))
    paths: list[Path] = []
    total = 0
    while total < BULK_BYTES:
        path = Path("bulk", str(len(paths)), "SKILL.md")
        (folder / path).parent.mkdir(parents=True)
        original = originals[len(paths) % len(originals)]
        total += (folder / path).write_bytes(original.read_bytes() + b"\nCopy %d\n" % len(paths))
        paths.append(path)

    ours, theirs = race(scan_command(folder / "bulk"), ["sha256sum", *map(str, paths)], folder, rounds)
    scanned_skills(folder / "ours.out", len(paths))
    print(f"{len(paths)} skills, {total / 1e6:.0f} MB, {len(os.sched_getaffinity(0))} cores")
    show("assay", ours)
    show("sha256sum", theirs)
    ratio, megabytes = ours.seconds / theirs.seconds, measure(scan_command(folder / "bulk")).megabytes
    return all([
        judge("100 MB of skills", f"{ratio:.1f} times the time of sha256sum", "at most 4", ratio <= 4),
        judge("Peak memory", f"{megabytes:.0f} MB", "under 128", megabytes < 128),
    ])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=DATA / "skills", help="a folder of real skills")
    parser.add_argument("--agentshield", type=Path, help=f"its command; by default {PEER} is installed for the run")
    parser.add_argument("--peers", type=Path, help="a virtual environment with cisco-ai-skill-scanner, to compare with")
    parser.add_argument("--folders", type=Path, help="whole skill folders for that comparison; by default the corpus")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    corpus = options.corpus.resolve()
    if not any(corpus.rglob("SKILL.md")):
        sys.exit(f"{corpus} holds no skills; name a folder with --corpus")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        peer = options.agentshield.absolute() if options.agentshield else install_peer(folder / "peer")
        fixed_cost(folder, options.rounds)
        met = [against_agentshield(corpus, peer, folder, options.rounds),
               against_sha256sum(corpus, folder, options.rounds)]
        if options.peers:
            folders = (options.folders or corpus).resolve()
            met.append(against_cisco(folders, options.peers.absolute(), folder, options.rounds))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
