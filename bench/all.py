#!/usr/bin/python3
"""Runs the benchmarks one after another, each beside its peer and on loopback, and ends with every ratio
against its target. Exits 1 if one is missed, and 3 if a benchmark could not finish."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from corpus import make_registry
from measure import BINARY

HERE = Path(__file__).resolve().parent
CORPUS = "CORPUS"  # stands for the one generated registry that benchmarks share
QUICK_ENTRIES = 10_000


class Benchmark(NamedTuple):
    command: str
    quick: str = ""  # further arguments, for a small size
    only_by_name: bool = False


BENCHMARKS = {
    "scale": Benchmark("scale.py", f"--entries {QUICK_ENTRIES}"),
    "scale-postgres": Benchmark("scale.py --postgres", f"--entries {QUICK_ENTRIES}"),
    "million": Benchmark("scale.py --entries 1000000", only_by_name=True),
    "million-postgres": Benchmark("scale.py --entries 1000000 --postgres", only_by_name=True),
    "serve": Benchmark(f"serve.py --data {CORPUS}", "--seconds 1 --rounds 1"),
    "search": Benchmark(f"search.py --data {CORPUS}"),
    "calls": Benchmark(f"calls.py --data {CORPUS}", "--exported 400 --servers 3000"),
    "search-postgres": Benchmark(f"search.py --data {CORPUS} --postgres"),
    "quiet-day": Benchmark("quiet_day.py", "--entries 300 --days 8"),
    "quiet-day-postgres": Benchmark("quiet_day.py --postgres", "--entries 300 --days 8"),
    "sweep": Benchmark("sweep.py", "--entries 500 --delay 0.01 --speedup 300"),
    "sync": Benchmark("registry_sync.py", "--servers 3000"),
    "battery": Benchmark("battery.py", "--hosts 200 --rounds 1 --only compare"),
    "register": Benchmark("register.py", "100"),
    "scan": Benchmark("scan.py", "--rounds 1"),
    "packages": Benchmark("packages.py", "--packages 500 --rounds 1"),
    "backup": Benchmark("backup.py", str(QUICK_ENTRIES)),
    "gate": Benchmark("gate.py"),
    "guard": Benchmark("guard.py", "500"),
    "uses": Benchmark("uses.py", "500"),
    "reviews": Benchmark("reviews.py"),
}


def run(benchmark: Benchmark, is_quick: bool, corpus: Path) -> tuple[str, list[str]]:
    """Its outcome, and its lines about targets. All its output is shown as it comes."""
    script, *words = f"{benchmark.command} {benchmark.quick if is_quick else ''}".split()
    if CORPUS in words and not corpus.exists():
        make_registry(corpus, QUICK_ENTRIES if is_quick else 100_000)
    command = [sys.executable, "-u", str(HERE / script), *(str(corpus) if word == CORPUS else word for word in words)]
    verdicts = []
    with tempfile.TemporaryFile("w+") as errors:
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as process:
            for line in process.stdout or []:
                print(line, end="", flush=True)
                if line.startswith("met ") or "MISSED" in line:
                    verdicts.append(line.strip())
        errors.seek(0)
        complaint = errors.read()
    print(complaint, end="", file=sys.stderr)
    if process.returncode == 0:
        return "done", verdicts
    return "MISSED a target" if any("MISSED" in line for line in verdicts) or not complaint else "FAILED", verdicts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help=f"of {', '.join(BENCHMARKS)}; by default all but the millions")
    parser.add_argument("--quick", action="store_true", help="small sizes, at which the targets are only a guide")
    parser.add_argument("--data", type=Path, help="where to keep the generated registry for another run")
    options = parser.parse_args()
    for name in options.names:
        if name not in BENCHMARKS:
            parser.error(f"there is no benchmark '{name}'; choose from {', '.join(BENCHMARKS)}")
    if not BINARY.exists():
        parser.error(f"{BINARY} is missing; scripts/build makes it")

    summary, outcomes = [], set()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.names or [name for name, each in BENCHMARKS.items() if not each.only_by_name]:
            print(f"\n== {name}", flush=True)
            began = time.monotonic()
            outcome, verdicts = run(BENCHMARKS[name], options.quick, options.data or Path(folder, "corpus"))
            outcomes.add(outcome)
            summary += [f"{name}: {outcome}, in {time.monotonic() - began:.0f} s", *(f"  {line}" for line in verdicts)]
    print("\n== Against the targets", *summary, sep="\n")
    return 3 if "FAILED" in outcomes else int(outcomes != {"done"})


if __name__ == "__main__":
    sys.exit(main())
