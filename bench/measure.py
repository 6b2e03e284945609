"""Runs the program and says what that cost. Importing this also puts the tests' helpers on the path."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Mapping, NamedTuple, Optional, Sequence

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "e2e"))
BINARY = Path(__file__).resolve().parents[1] / os.environ.get("ASSAY_BUILD", "build") / "assay"


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s ({self.processor_seconds:6.2f} s of processor) {self.megabytes:4.0f} MB"


def measure(command: Sequence[str], environment: Optional[Mapping[str, str]] = None, check: bool = True) -> Cost:
    """Through GNU time, since a child of Python would count Python's memory in its own peak."""
    with tempfile.NamedTemporaryFile("r") as report:
        subprocess.run(
            ["/usr/bin/time", "-f", "%e %U %S %M", "-o", report.name, *command],
            env=environment or os.environ, stdout=subprocess.DEVNULL, check=check,
        )
        seconds, user, system, kilobytes = map(float, report.read().split()[-4:])
    return Cost(seconds, user + system, kilobytes / 1024)


def judge(work: str, figure: str, target: str, is_met: bool) -> bool:
    """Prints a figure beside its target, in the form that bench/all.py gathers."""
    print(f"{'met' if is_met else 'MISSED':<7}{work}: {figure}; target {target}", flush=True)
    return is_met
